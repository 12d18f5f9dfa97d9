// Commands to copy. A case's are put together by the rules of commands.c.

const FLAKE_REPEATS = 64;

/**
 * Its lines break between words, not at the hyphens of an option.
 * @param {string} text
 */
function commandCode(text) {
  return h("code.words", text.split(" ").map((word, i) => [i > 0 && " ", h("span", word)]));
}

/** @param {string} label @param {string} text */
function commandLine(label, text) {
  const code = commandCode(text);
  const button = having({ type: "button", "aria-label": `Copy the command: ${label}` },
    h("button", having({ "aria-live": "polite" }, h("span", "Copy"))));
  const say = (/** @type {string} */ word) => {
    button.children[0].textContent = word;
  };
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text);
      say("Copied");
    } catch {
      // A page served without TLS has no clipboard.
      /** @type {Selection} */ (getSelection()).selectAllChildren(code);
      say("Press Ctrl+C");
    }
    setTimeout(say, 2000, "Copy");
  });
  return h("div.command", h("span.verb", label), code, button);
}

/** @param {Device} device @param {string} verb @param {string} name */
function outputFolder({ salt }, verb, name) {
  const hash = [...name].reduce((sum, letter) =>
    Math.imul(sum ^ letter.charCodeAt(0), 16777619), salt);
  const digits = (hash & 0xffffff).toString(16).padStart(6, "0");
  return `qconform-${verb === "run" ? "rerun" : verb}-${digits}`;
}

/** @param {Device} device @param {string} name */
function caseWords({ files }, name) {
  if (!name.startsWith("program.text.")) {
    return name;
  }
  // Such a name is only a hash of the file's text.
  const path = valueAt(facetColumn("file"), findRow(name));
  return `--program ${(path && files[path]) || "FILE"}`;
}

/**
 * @param {number} index The device's.
 * @param {string} verb
 * @param {number} row
 * @param {string} [before] A case that has to run first.
 */
function commandFor(index, verb, row, before) {
  const device = DEVICES[index];
  const name = caseNames()[row];
  const names = before ? [before, name] : [name];
  const compiling = verb === "run" ? "compile" : `${verb} --compile-only`;
  return [
    `${device.program} ${device.compile_only ? compiling : verb} `,
    names.map((each) => caseWords(device, each)).join(" "),
    before && " --in-order",
    resultAt(index, "raw", row) === "Flake" && !device.repeat && ` --repeat ${FLAKE_REPEATS}`,
    names.some((each) => each.includes(".data-")) && device.data,
    `${device.options} --out ${outputFolder(device, verb, name)}`,
  ].filter(Boolean).join("");
}

/**
 * Unlike decodeURIComponent, it does not throw on bytes that are not UTF-8.
 * @param {string} path
 */
function percentDecoded(path) {
  return new URLSearchParams(`path=${path.replace(/[+&]/g, encodeURIComponent)}`).get("path") || "";
}

/** As the user named it, unless the report has been moved, as one from a CI job is. */
function reportFolder() {
  const path = location.protocol === "file:" && location.pathname.match(/^(.+)\/index\.html$/);
  const actual = path ? percentDecoded(path[1]) : "";
  const named = REPORT.folder.replace(/^(\.*\/)+|\/+$/g, "");
  return !actual || actual.endsWith(`/${named}`) ? REPORT.folder : actual;
}

/** @param {Device} device */
function explainCommand({ program }) {
  const folder = reportFolder().replace(/^-/, "./-");
  const word = /^[\w./-]+$/.test(folder) ? folder : `'${folder.replace(/'/g, "'\\''")}'`;
  return `${program} explain ${word}`;
}
