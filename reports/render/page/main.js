// Draws the view that the URL names, and again whenever that changes.

/** @type {{key: string, title: string, draw: () => Child}[]} */
const VIEWS = [
  { key: "", title: "Overview", draw: overviewView },
  { key: "coverage", title: "Coverage", draw: coverageView },
  { key: "cases", title: "Cases", draw: () => (param("case") ? detailView() : casesView()) },
  ...(REPORT.bench ? [{ key: "speed", title: "Speed", draw: benchView }] : []),
  ...(DEVICES.some((device) => device.statistics)
    ? [{ key: "statistics", title: "Statistics", draw: statisticsView }] : []),
  { key: "run", title: "Run", draw: runView },
];

/** @param {string} id @param {Child} content */
function fill(id, content) {
  byId(id).replaceChildren();
  append(byId(id), content);
}

function show() {
  const view = VIEWS.find(({ key }) => key === param("view")) || VIEWS[0];
  fill("tabs", VIEWS.map((each) => linkTo({ view: each.key },
    having({ "aria-current": each === view ? "page" : "false" }, h("a", each.title)))));
  fill("view", view.draw());
  document.title = `${param("case") || (view.key ? view.title : headline())} · qconform`;
}

addEventListener("hashchange", () => {
  const focused = document.activeElement ? document.activeElement.id : "";
  show();
  // A keyboard user stays on the control that changed the view.
  (document.getElementById(focused) || byId("view")).focus({ preventScroll: true });
  if (!focused.startsWith("menu-")) {
    scrollTo(0, 0);
  }
});

addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  if (event.key === "/" && search && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.classList.toggle("dark", dark);
  byId("theme").textContent = dark ? "Light" : "Dark";
}

const SYSTEM_DARK = matchMedia("(prefers-color-scheme: dark)");
SYSTEM_DARK.addEventListener("change", () => setTheme(SYSTEM_DARK.matches));
byId("theme").addEventListener("click", () =>
  setTheme(!document.documentElement.classList.contains("dark")));
byId("print").addEventListener("click", () => print());

setTheme(SYSTEM_DARK.matches);
show();
fill("statement", statement());
