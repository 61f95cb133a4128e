import Markdown, { type MarkdownToJSX } from "markdown-to-jsx/react";
import { memo, useEffect, useRef, type ReactNode } from "react";
import { useHash } from "../shell/useHash.ts";
import { createAnchor, getManualHref, parseManualHash, resolveManualLink } from "./links.ts";
import "./manual.css";
import { MANUAL_PAGES, type ManualSource } from "./manualPages.ts";

const Content = memo(({ name, markdown }: ManualSource) => {
  const options: MarkdownToJSX.Options = {
    disableParsingRawHTML: true,
    slugify: createAnchor,
    wrapper: null,
    overrides: {
      table: { props: { className: "table" } },
      h1: { component: "h2" },
      h2: { component: "h3" },
      h3: { component: "h4" },
      // The images are screenshots of the app, and would add megabytes to the offline cache.
      img: () => null,
      a: ({ href, children }: { href: string; children: ReactNode }) => {
        const appHref = resolveManualLink(href, name);
        return appHref ? <a href={appHref}>{children}</a> : children;
      },
    },
  };
  return <Markdown options={options}>{markdown}</Markdown>;
});

export default function ManualPage() {
  const { pageName, anchor } = parseManualHash(useHash());
  const page = MANUAL_PAGES.find(({ name }) => name === pageName) ?? MANUAL_PAGES[0];
  const articleRef = useRef<HTMLElement>(null);
  useEffect(() => {
    const article = articleRef.current!;
    const heading = anchor ? article.querySelector(`#${CSS.escape(anchor)}`) : null;
    (heading ?? article).scrollIntoView();
    // The arrow keys then scroll the text.
    article.focus({ preventScroll: true });
  }, [page, anchor]);
  return (
    <div className="manual">
      <nav aria-label="Manual">
        {MANUAL_PAGES.map(({ name, title }) => (
          <a key={name} href={getManualHref(name)} aria-current={name === page.name ? "page" : undefined}>
            {title}
          </a>
        ))}
      </nav>
      <article ref={articleRef} tabIndex={-1} aria-label={page.title}>
        <Content {...page} />
      </article>
    </div>
  );
}
