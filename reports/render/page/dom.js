// The pieces that every view is built from. Text only ever enters the page as text nodes.

/** @param {Element} parent @param {Child} child */
function append(parent, child) {
  if (Array.isArray(child)) {
    child.forEach((each) => append(parent, each));
  } else if (child) {
    parent.append(child);
  }
}

/**
 * An element from a tag with classes, such as "p.muted.small".
 * @param {string} selector
 * @param {...Child} children
 */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  append(element, children);
  return element;
}

/** @param {Record<string, string>} attributes @param {HTMLElement} element */
function having(attributes, element) {
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return element;
}

/** @param {string} selector @param {ParentNode} [within] */
function findAll(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

const NUMBERS = new Intl.NumberFormat("en-US");
const ROUNDED = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const NATURAL_ORDER = new Intl.Collator("en", { numeric: true });

/** @param {number} value */
function number(value) {
  return NUMBERS.format(value);
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} share */
function percent(share) {
  // "100%" is for all.
  return share > 0.999 && share < 1 ? "over 99.9%" : `${ROUNDED.format(100 * share)}%`;
}

/** @param {number} seconds */
function duration(seconds) {
  /** @type {[number, string][]} */
  const units = [[3600, "h"], [60, "min"], [1, "s"], [1e-3, "ms"]];
  const [size, unit] = units.find(([least]) => seconds >= least) || [1e-6, "µs"];
  return `${ROUNDED.format(seconds / size)}\u00a0${unit}`;
}

/** @param {string[]} words */
function joined(words) {
  return words.length < 2 ? words.join("")
    : `${words.slice(0, -1).join(", ")} and ${words[words.length - 1]}`;
}

/** @param {string} key */
function facetLabel(key) {
  return key.replace(/_/g, " ");
}

/** @param {string} text */
function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A tone has a sign as well as a colour, for readers who cannot tell the colours apart. */
const SIGNS = /** @type {Record<string, string>} */ ({
  good: "✓", bad: "✕", warn: "!", idle: "–",
});

/** @param {string} tone */
function sign(tone) {
  return having({ "aria-hidden": "true" }, h("span.sign", SIGNS[tone]));
}

/** @param {string} tone @param {Child} text */
function badge(tone, text) {
  return h(`span.badge.${tone}`, sign(tone), text);
}

/** @param {string} tone @param {Child} text */
function notice(tone, text) {
  return h(`p.notice.${tone}`, sign(tone), h("span", text));
}

/** @param {string} title @param {Child} lead @param {...Child} content */
function section(title, lead, ...content) {
  return h("section", h("h2", title), lead && h("p.lead", lead), content);
}

/** @param {Child} title @param {Child} lead */
function heading(title, lead) {
  return h("header.heading", h("h1", title), lead && h("p.lead", lead));
}

/**
 * Wide content scrolls on its own. The hint shows once markOverflow has seen that it has to.
 * @param {HTMLElement} content
 */
function scrolling(content) {
  return h("div.scroller", h("p.hint", "Scroll sideways for more columns →"),
    h("div.card.scroll", content));
}

function markOverflow() {
  for (const box of findAll(".scroll")) {
    const overflows = box.scrollWidth > box.clientWidth;
    /** @type {HTMLElement} */ (box.parentElement).classList.toggle("overflows", overflows);
    // The arrow keys of a matrix scroll it already.
    box.tabIndex = overflows && !box.querySelector(".matrix") ? 0 : -1;
  }
}

/**
 * On a phone its rows become cards, in which each cell has its heading beside it.
 * @param {Child[]} headings
 * @param {Child[][]} rows Each starts with its heading.
 */
function table(headings, rows) {
  const top = headings.map((text) => having({ scope: "col" }, h("th", text)));
  const labels = top.map((cell) => (cell.querySelector(".label") || cell).textContent || "");
  return scrolling(h("table.stacked", h("thead", h("tr", top)),
    h("tbody", rows.map(([first, ...rest]) => h("tr", having({ scope: "row" }, h("th", first)),
      rest.map((cell, i) => having({ "data-label": labels[i + 1] },
        h("td", cell && h("div", cell)))))))));
}

/**
 * Terms without a value are left out.
 * @param {[string, Child][]} terms
 */
function definitions(terms) {
  return h("dl", terms.map(([term, value]) => value && [h("dt", term), h("dd", value)]));
}

/**
 * A case's name, which may break after its dots.
 * @param {string} name
 */
function caseName(name) {
  return h("code.name", name.split(".").map((part, i) => [i > 0 && [".", h("wbr")], part]));
}
