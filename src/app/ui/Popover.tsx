import { useId, useState, type ReactNode } from "react";
import "../styles/popover.css";

interface Props {
  buttonContent: ReactNode;
  buttonClassName: string;
  children: ReactNode;
}

/** A button that opens a popover beside itself. `children` are rendered only while it is open. */
export function Popover({ buttonContent, buttonClassName, children }: Props) {
  const id = useId();
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <button className={buttonClassName} popoverTarget={id}>
        {buttonContent}
      </button>
      <div id={id} className="popover" popover="auto" onToggle={({ newState }) => setIsOpen(newState === "open")}>
        {isOpen && children}
      </div>
    </>
  );
}
