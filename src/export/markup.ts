/** HTML or SVG source text. */
export interface Markup {
  markup: string;
}
export type Content = Markup | string | number | undefined | false | Content[];
export type Attributes = Record<string, string | number | undefined>;

export function renderContent(content: Content): string {
  if (Array.isArray(content)) return content.map(renderContent).join("");
  if (typeof content === "object") return content.markup;
  if (content === undefined || content === false) return "";
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Escapes all text in `attributes` and `content`. Only `Markup` is inserted verbatim. */
export function createTag(name: string, attributes: Attributes, ...content: Content[]): Markup {
  const attributeTexts = Object.entries(attributes).map(([key, value]) => {
    if (value === undefined) return "";
    return ` ${key}="${renderContent(typeof value === "number" ? Number(value.toFixed(2)) : value)}"`;
  });
  return { markup: `<${name}${attributeTexts.join("")}>${renderContent(content)}</${name}>\n` };
}

export function createElement(name: string, ...content: Content[]): Markup {
  return createTag(name, {}, content);
}

/** Omits the columns that are empty in every row. */
export function createTable(headings: string[], rows: Content[][], className?: string): Content {
  const isColumnUsed = headings.map((_, column) => rows.some((cells) => renderContent(cells[column])));
  const createRow = (cellTag: string, cells: Content[]) =>
    createElement(
      "tr",
      isColumnUsed.map((isUsed, i) => isUsed && createElement(cellTag, cells[i])),
    );
  return (
    rows.length > 0 &&
    createTag(
      "table",
      { class: className },
      createElement("thead", createRow("th", headings)),
      createElement(
        "tbody",
        rows.map((cells) => createRow("td", cells)),
      ),
    )
  );
}

export function createFigureElement(caption: string, content: Content, className?: string): Markup {
  return createTag("figure", { class: className }, createElement("figcaption", caption), content);
}
