// The whole view is in the URL's fragment, so that it can be bookmarked and sent.

function route() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {string} key */
function param(key) {
  return route().get(key) || "";
}

/**
 * @param {Params} params An empty one is removed.
 * @param {URLSearchParams} [from]
 */
function address(params, from = new URLSearchParams()) {
  for (const [key, value] of Object.entries(params)) {
    if (value === null || value === "") {
      from.delete(key);
    } else {
      from.set(key, String(value));
    }
  }
  return `#${from}`;
}

/**
 * To another view.
 * @param {Params} params
 * @param {HTMLElement} anchor
 */
function linkTo(params, anchor) {
  return having({ href: address(params) }, anchor);
}

/**
 * To this view, changed.
 * @param {Params} params
 * @param {HTMLElement} anchor
 */
function linkWith(params, anchor) {
  return having({ href: address(params, route()) }, anchor);
}

/** @param {number} device @param {Params} filters @param {HTMLElement} anchor */
function linkToCases(device, filters, anchor) {
  return linkTo({ view: "cases", device: DEVICES[device].slug, ...filters }, anchor);
}

/**
 * @param {number} device
 * @param {string} name
 * @param {HTMLElement} anchor
 * @param {Params} [among] The filters that Previous and Next keep to.
 */
function linkToCase(device, name, anchor, among = {}) {
  return linkTo({ view: "cases", ...among, case: name, on: DEVICES[device].slug }, anchor);
}

/** The indices of the devices that the view is about. */
function chosenDevices() {
  const index = DEVICES.findIndex((device) => device.slug === param("device"));
  return index < 0 ? [...DEVICES.keys()] : [index];
}

/**
 * A menu for one parameter.
 * @param {string} label
 * @param {string} key
 * @param {string[][]} choices Values, each with its text if that differs.
 * @param {Params} [also] What else changes with it.
 */
function menu(label, key, choices, also = {}) {
  const chosen = param(key);
  const all = !chosen || choices.some(([value]) => value === chosen) ? choices
    : [...choices, [chosen]];
  const select = /** @type {HTMLSelectElement} */ (having({ id: `menu-${key}` }, h("select",
    all.map(([value, text]) => having({ value }, h("option", text || value))))));
  select.selectedIndex = Math.max(0, all.findIndex(([value]) => value === chosen));
  select.addEventListener("change", () =>
    adjust(address({ page: null, ...also, [key]: select.value }, route()), select));
  return h("label.field", h("span", label), select);
}

function deviceMenu() {
  const choices = DEVICES.map((device, index) => [device.slug, shortName(index)]);
  return DEVICES.length > 1 && menu("Driver", "device", [["", "All"], ...choices], { group: null });
}
