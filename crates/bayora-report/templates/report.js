// @ts-check
"use strict";

/**
 * @typedef {[number, number, string, string, number, string, string, string]} PackedRow
 * @typedef {{columns: string[], lists: string[], namespaces: string[], genes: string[], rows: PackedRow[]}} Data
 * @typedef {{title: string, isNumber: boolean, value: (row: PackedRow) => string | number}} Column
 */

const PAGE = 25;

/** @param {string} selector */
const find = (selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector));
/** @type {Data} */
const data = JSON.parse(find("#data").textContent ?? "");

/** @type {(title: string, value: Column["value"], isShown?: boolean) => Column[]} */
const textColumn = (title, value, isShown = true) => (isShown ? [{ title, value, isNumber: false }] : []);
/** @type {Column[]} */
const columns = [
  ...textColumn("list", (row) => data.lists[row[0]], data.lists.length > 0),
  ...textColumn("term", (row) => row[2]),
  ...textColumn("name", (row) => row[3]),
  ...textColumn("namespace", (row) => data.namespaces[row[1]].replaceAll("_", " "), data.namespaces.length > 1),
  ...textColumn("representative", (row) => row[5], data.rows.some((row) => row[5] !== "")),
  ...data.columns.map((title, place) => ({
    title: title === "log10_p" ? "p_value" : title,
    isNumber: true,
    value: (/** @type {PackedRow} */ row) => parseFloat(row[6].split(",")[place]),
  })),
];

let sorted = data.rows;
let shown = PAGE;

/** The places in `data.genes` of a row's genes. Each gap is in base 26 and ends with a capital.
 * @param {PackedRow} row */
function genesOf(row) {
  const places = [];
  for (let i = 0, place = 0, unit = 1; i < row[7].length; i++) {
    const code = row[7].charCodeAt(i);
    const isLast = code < 97;
    place += unit * (code - (isLast ? 65 : 97));
    unit = isLast ? 1 : unit * 26;
    if (isLast) places.push(place);
  }
  return places;
}

/** @param {Column} column @param {string | number} value */
function display(column, value) {
  if (typeof value === "string") return value;
  if (Number.isNaN(value)) return "";
  // A p-value travels as its logarithm, since it can be below the smallest number.
  if (column.title === "p_value") {
    const exponent = Math.floor(value);
    return value < -3 ? `${Math.min(10 ** (value - exponent), 9.9).toFixed(1)}e${exponent}` : (10 ** value).toPrecision(3);
  }
  return value !== 0 && Math.abs(value) < 0.001 ? value.toExponential(1) : String(value);
}

/** @param {Element} parent @param {string} tag */
function append(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

/** @param {HTMLElement} line @param {PackedRow} row */
function toggleGenes(line, row) {
  if (line.nextElementSibling?.className === "genes") return line.nextElementSibling.remove();
  const genes = Object.assign(document.createElement("tr"), { className: "genes" });
  const ids = genesOf(row).map((place) => data.genes[place]);
  append(genes, "td", ids.sort().join(", ") || "No study gene.").setAttribute("colspan", String(columns.length));
  line.after(genes);
}

function render() {
  const query = find("#search").value.trim().toLowerCase();
  const gene = query ? data.genes.findIndex((id) => id.toLowerCase() === query) : -1;
  const onlySignificant = find("#significant").checked;
  /** @param {PackedRow} row */
  const matches = (row) =>
    `${row[2]} ${row[3]} ${data.lists[row[0]] ?? ""}`.toLowerCase().includes(query) || (gene >= 0 && genesOf(row).includes(gene));
  const rows = sorted.filter((row) => (row[4] || !onlySignificant) && (!query || matches(row)));

  find("#table tbody").replaceChildren();
  for (const row of rows.slice(0, shown)) {
    const line = append(find("#table tbody"), "tr", "", row[4] ? "term significant" : "term");
    for (const column of columns) append(line, "td", display(column, column.value(row)), column.isNumber ? "number" : column.title);
    line.tabIndex = 0;
    line.onclick = () => toggleGenes(line, row);
    line.onkeydown = (event) => void (event.key === "Enter" && toggleGenes(line, row));
  }
  find("#shown").textContent = `${Math.min(shown, rows.length)} of ${rows.length} rows`;
  find("#more").hidden = shown >= rows.length;
}

/** Rows without a value go last either way.
 * @param {Column} column @param {HTMLElement} heading */
function sortBy(column, heading) {
  const largeIsBest = column.isNumber && !/^(p_|group$|go_set$)/.test(column.title);
  const isDescending = heading.ariaSort ? heading.ariaSort === "ascending" : largeIsBest;
  for (const other of document.querySelectorAll("#table th")) other.removeAttribute("aria-sort");
  heading.ariaSort = isDescending ? "descending" : "ascending";
  const keyed = data.rows.map((row) => ({ row, key: column.value(row) }));
  const sign = isDescending ? -1 : 1;
  keyed.sort((a, b) => +Number.isNaN(a.key) - +Number.isNaN(b.key) || sign * (+(a.key > b.key) - +(a.key < b.key)));
  sorted = keyed.map(({ row }) => row);
  render();
}

const headings = append(find("#table thead"), "tr");
for (const column of columns) {
  const heading = append(headings, "th", "", column.isNumber ? "number" : "");
  append(heading, "button", column.title.replaceAll("_", " "));
  heading.onclick = () => sortBy(column, heading);
}
find("#search").oninput = find("#significant").oninput = () => {
  shown = PAGE;
  render();
};
find("#more").onclick = () => {
  shown *= 4;
  render();
};
for (const button of document.querySelectorAll("button[data-save]")) {
  button.addEventListener("click", () => {
    const name = button.getAttribute("data-save");
    const svg = new XMLSerializer().serializeToString(find(`#${name} svg`));
    const href = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    Object.assign(document.createElement("a"), { href, download: `${name}.svg` }).click();
  });
}
render();
