// Starts the page, and draws the view that the URL names.

/** @type {{key: string, title: string, draw: () => Child}[]} */
const VIEWS = [
  { key: "", title: "Overview", draw: overviewView },
  { key: "coverage", title: "Coverage", draw: coverageView },
  { key: "cases", title: "Cases", draw: () => (param("case") ? detailView() : casesView()) },
  ...(DEVICES.some((_, i) => wasBenched(i)) ? [{ key: "speed", title: "Speed", draw: benchView }]
    : []),
  ...(DEVICES.some((device) => device.statistics)
    ? [{ key: "statistics", title: "Statistics", draw: statisticsView }] : []),
  { key: "run", title: "Run", draw: runView },
];

/** @param {HTMLElement} [kept] A control that is in use. */
function show(kept) {
  const view = VIEWS.find(({ key }) => key === param("view")) || VIEWS[0];
  fill(byId("tabs"), VIEWS.map((each) => linkTo({ view: each.key },
    having({ "aria-current": each === view ? "page" : "false" }, h("a", each.title)))));
  fill(byId("view"), view.draw(), kept);
  markOverflow();
  document.title = `${param("case") || (view.key ? view.title : headline())} · qconform`;
}

const SYSTEM_DARK = matchMedia("(prefers-color-scheme: dark)");

/**
 * The reader's choice, or null while the theme follows the system.
 * @param {string} [next] A new one to keep; "" to forget it.
 */
function storedTheme(next) {
  try {
    if (next !== undefined) {
      localStorage.setItem("qconform-theme", next);
    }
    return localStorage.getItem("qconform-theme");
  } catch {
    // A sandboxed frame has no storage.
    return next;
  }
}

/** @param {string | null | undefined} theme */
function setTheme(theme) {
  const dark = theme ? theme === "dark" : SYSTEM_DARK.matches;
  document.documentElement.classList.toggle("dark", dark);
  byId("theme").textContent = dark ? "Light" : "Dark";
}

SYSTEM_DARK.addEventListener("change", () => setTheme(storedTheme()));
byId("theme").addEventListener("click", () => {
  const dark = !document.documentElement.classList.contains("dark");
  const theme = dark ? "dark" : "light";
  setTheme(storedTheme(dark === SYSTEM_DARK.matches ? "" : theme));
});
byId("print").addEventListener("click", () => print());

setTheme(storedTheme());
startNavigation();
fill(byId("statement"), statement());
