import DOMPurify from "dompurify";

/** Text, lists and tables. Nothing that loads, takes input, or could restyle or pass for the page around it. */
const TAGS = `a b blockquote br caption code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i ins kbd li ol p pre s
  samp small span strong sub summary sup table tbody td tfoot th thead tr u ul`.split(/\s+/);

/** Turns untrusted HTML into nodes that load nothing and run nothing. */
export function sanitise(html: string): DocumentFragment {
  const clean = DOMPurify.sanitize(html, {
    ALLOWED_TAGS: TAGS,
    ALLOWED_ATTR: ["href", "colspan", "rowspan", "start"],
    ADD_URI_SAFE_ATTR: ["colspan", "rowspan", "start"],
    ALLOWED_URI_REGEXP: /^https?:\/\//i,
    ALLOW_ARIA_ATTR: false,
    ALLOW_DATA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
  });
  const fragment = clean ?? new DocumentFragment();
  // The page's own headings go down to level 3.
  for (const heading of fragment.querySelectorAll("h1, h2, h3")) {
    const lower = document.createElement(`h${Number(heading.tagName[1]) + 3}`);
    lower.append(...heading.childNodes);
    heading.replaceWith(lower);
  }
  return fragment;
}
