const PAGE = 50;
const findings = JSON.parse(byId("data").textContent);
const FILTERS = { check: (f) => [f.check], subset: (f) => f.subsets, severity: (f) => [f.severity] };
const FIELDS = [...Object.keys(FILTERS), "search"];
let matching = [];

async function copy(text, code, event) {
  try {
    await navigator.clipboard.writeText(text);
    event.target.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(code);
    event.target.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }
}

function article(finding) {
  const code = element("code", "", finding.fingerprint);
  return element("article", "",
    element("p", "", element("span", `tag ${finding.severity}`, finding.severity), " ", element("b", "", finding.check), " ",
      element("code", "", finding.where)),
    element("p", "", finding.message, " ", element("span", "quiet", finding.hint)),
    element("div", "cards", ...finding.cards.map((item) => card(item))),
    element("p", "quiet small", ...finding.places.map((place) => `${place} · `), "fingerprint ", code, " ",
      button("Copy", (event) => copy(finding.fingerprint, code, event), "plain")));
}

function showMore() {
  const shown = byId("list").childElementCount;
  byId("list").append(...matching.slice(shown, shown + PAGE).map(article));
  byId("more").hidden = shown + PAGE >= matching.length;
}

// The address is the one place where the filters are kept, so a link, a reload and Back all show the same list.
function showAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  for (const id of FIELDS) {
    byId(id).value = wanted.get(id) ?? "";
    if (byId(id).selectedIndex < 0) byId(id).value = "";
  }
  const words = folded(byId("search").value);
  const chosen = Object.entries(FILTERS).map(([id, values]) => [byId(id).value, values]).filter(([value]) => value);
  const text = (f) => (f.text ??= folded([f.where, f.message, f.fingerprint, ...f.cards.map(cardText)].join(" ")));
  matching = findings.filter((f) => chosen.every(([value, values]) => values(f).includes(value)) && (!words || text(f).includes(words)));
  byId("count").textContent = `${matching.length} of ${findings.length} cases`;
  byId("clear").disabled = !words && !chosen.length;
  byId("list").replaceChildren();
  showMore();
}

function go(filters, method = "pushState") {
  history[method](null, "", `#${new URLSearchParams(filters.filter(([, value]) => value)).toString() || "findings"}`);
  showAddress();
}

const chosenFilters = () => FIELDS.map((id) => [id, byId(id).value]);
for (const [id, values] of Object.entries(FILTERS)) {
  byId(id).append(new Option("all", ""), ...[...new Set(findings.flatMap(values))].sort().map((value) => new Option(value, value)));
  byId(id).addEventListener("change", () => go(chosenFilters()));
}
for (const link of document.querySelectorAll("[data-check]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    go([["check", link.dataset.check]]);
    byId("findings").scrollIntoView();
  });
}
byId("search").addEventListener("input", () => go(chosenFilters(), "replaceState"));
byId("clear").addEventListener("click", () => go([]));
byId("more").addEventListener("click", showMore);
for (const name of ["popstate", "hashchange", "pageshow"]) addEventListener(name, showAddress);
showAddress();
if (location.hash.includes("=")) byId("findings").scrollIntoView();
