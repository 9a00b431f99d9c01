type Child = Node | string | false | undefined;

/** Makes an element. Strings become text nodes, so they are never read as HTML. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) if (child) element.append(child);
  return element;
}

/** One of VS Code's icons. It is decoration: the text beside it carries the meaning. */
export function icon(name: string): HTMLElement {
  return h("span", { class: `codicon codicon-${name}`, "aria-hidden": "true" });
}

export function button(label: string, pressed: () => void, kind: "primary" | "secondary" | "link"): HTMLButtonElement {
  const element = h("button", { type: "button", class: kind }, label);
  element.addEventListener("click", pressed);
  return element;
}

/** A button with an icon alone. Its label is the tooltip, and what a screen reader says. */
export function iconButton(name: string, label: string, pressed: () => void): HTMLButtonElement {
  const element = h("button", { type: "button", class: "tool", title: label, "aria-label": label }, icon(name));
  element.addEventListener("click", pressed);
  return element;
}

/** A line that opens. What is under it is drawn the first time it does. */
export function disclosure(kind: string, heading: Child[], draw: () => HTMLElement[]): HTMLElement {
  const element = h("details", { class: kind }, h("summary", {}, icon("chevron-right"), ...heading));
  element.addEventListener("toggle", () => element.append(...draw()), { once: true });
  return element;
}

/** Makes `children` the contents of `parent`. Those already in place are not touched, so they keep focus and selection. */
export function arrange(parent: Element, children: readonly Element[]): void {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}
