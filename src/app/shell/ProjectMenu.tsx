import { FolderKanban } from "lucide-react";
import { ExportButtons } from "../export/ExportMenu.tsx";
import { useCaptures } from "../stores/captures.ts";
import { Menu } from "../ui/Menu.tsx";
import { pickFiles, PROJECT_EXTENSION } from "./importFiles.ts";

export function ProjectMenu() {
  const captures = useCaptures((state) => state.captures);
  return (
    <Menu label="Project" Icon={FolderKanban}>
      <button onClick={() => pickFiles({ accept: PROJECT_EXTENSION })}>Open a project file…</button>
      <button disabled={!captures.length} onClick={async () => (await import("./projectActions.ts")).saveProject()}>
        Save a project file
      </button>
      <ExportButtons captures={captures} />
    </Menu>
  );
}
