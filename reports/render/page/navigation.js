// Going from view to view: the history, and where the scroll position and the focus end up.

/** By entry of the history. Its own state cannot be changed once Back has left it. */
const PLACES = /** @type {Map<number, Place>} */ (new Map());
let entry = 0;

/** The control that made this entry, and may go on changing it. */
let adjusting = /** @type {HTMLElement | null} */ (null);

function controls() {
  return findAll("a, button, select, input, summary, .scroll", byId("view"));
}

function disclosures() {
  return /** @type {HTMLDetailsElement[]} */ (findAll("details"));
}

/** @returns {Place} */
function currentPlace() {
  return {
    top: scrollY,
    focus: controls().findIndex((control) => control === document.activeElement),
    lefts: findAll(".scroll").map((box) => box.scrollLeft),
    open: disclosures().map((each) => each.open),
  };
}

/** @param {Place} place */
function returnTo({ top, focus, lefts, open }) {
  disclosures().forEach((each, i) => {
    each.open = open[i];
    // Its content must be there before the page scrolls, and the browser's event comes later.
    each.dispatchEvent(new Event("toggle"));
  });
  (controls()[focus] || byId("view")).focus({ preventScroll: true });
  findAll(".scroll").forEach((box, i) => box.scrollTo(lefts[i], 0));
  scrollTo(0, top);
}

function keepPlace() {
  const place = currentPlace();
  PLACES.set(entry, place);
  history.replaceState({ entry, place }, "");
}

/** @param {string} hash */
function addEntry(hash) {
  keepPlace();
  entry = Math.random();
  history.pushState({ entry }, "", hash);
}

/** After the browser itself has come to an entry. */
function arrive() {
  const state = history.state || { entry: Math.random() };
  entry = state.entry;
  adjusting = null;
  history.replaceState(state, "");
  show();
  const place = PLACES.get(entry) || state.place;
  if (place) {
    returnTo(place);
  } else {
    scrollTo(0, 0);
  }
}

/** @param {HTMLElement} element */
function bringIntoView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) {
    element.scrollIntoView({ block: "center" });
  }
}

/**
 * The focus goes to the element that the link's data-focus names, or to the link's own double.
 * @param {HTMLAnchorElement} link
 */
function follow(link) {
  link.focus({ preventScroll: true });
  if (link.href !== location.href) {
    addEntry(link.href);
  }
  adjusting = null;
  show();
  scrollTo(0, 0);
  const target = document.getElementById(link.dataset.focus || link.id);
  (target || byId("view")).focus({ preventScroll: true });
  if (target) {
    bringIntoView(target);
  }
}

/**
 * A change from a menu or a search field. All that is typed there makes one entry.
 * @param {string} hash
 * @param {HTMLElement} control
 */
function adjust(hash, control) {
  if (control === adjusting) {
    history.replaceState({ entry }, "", hash);
  } else {
    addEntry(hash);
  }
  adjusting = control;
  show(control);
  bringIntoView(control);
}

/**
 * The element and its ancestors below `root`.
 * @param {Element | null | undefined} element
 * @param {Element} root
 */
function lineage(element, root) {
  const line = [];
  for (; element && element !== root; element = element.parentElement) {
    line.push(element);
  }
  return line;
}

/**
 * Replaces what `root` holds, but leaves a control where it is: once a menu has been taken out of
 * the page, it has forgotten the letters that were typed.
 * @param {HTMLElement} root
 * @param {Child} content
 * @param {HTMLElement} [kept]
 */
function fill(root, content, kept) {
  const fresh = h("div", content);
  const own = lineage(kept, root);
  const doubles = lineage(kept && findAll("[id]", fresh).find(({ id }) => id === kept.id), fresh);
  if (!own.length || own.length !== doubles.length) {
    root.replaceChildren(...fresh.childNodes);
    return;
  }
  own.forEach((element, level) => {
    const siblings = [.../** @type {Node} */ (doubles[level].parentNode).childNodes];
    const at = siblings.indexOf(doubles[level]);
    [.../** @type {Node} */ (element.parentNode).childNodes]
      .filter((node) => node !== element).forEach((node) => node.remove());
    element.before(...siblings.slice(0, at));
    element.after(...siblings.slice(at + 1));
  });
}

function startNavigation() {
  history.scrollRestoration = "manual";
  addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
      event.preventDefault();
      follow(link);
    }
  });
  addEventListener("popstate", () => {
    PLACES.set(entry, currentPlace());
    arrive();
  });
  addEventListener("beforeunload", keepPlace);
  addEventListener("resize", markOverflow);
  addEventListener("keydown", (event) => {
    const search = document.getElementById("search");
    if (event.key === "/" && search && event.target !== search) {
      event.preventDefault();
      search.focus();
    }
  });
  arrive();
}
