"use strict";
const PAGE = 50;
const byId = (id) => document.getElementById(id);
const findings = JSON.parse(byId("data").textContent);
const FILTERS = { check: (f) => [f.check], subset: (f) => f.subsets, severity: (f) => [f.severity] };
let matching = [];

// Strings are appended as text nodes, so nothing in an item is ever parsed as HTML.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const marked = (pieces) => pieces.map((text, at) => (at % 2 && text ? element("mark", "", text) : text));

function card(item) {
  const options = item.options.map(([label, key, text]) =>
    element("p", key ? "option key" : "option", element("b", "", label), element("span", "", ...marked(text), key ? " ✓" : "")));
  const node = element("div", "card", element("p", "quiet", item.head), element("p", "passage", ...marked(item.context)),
    element("p", "", ...marked(item.question)), ...options);
  if (item.lang) node.lang = item.lang;
  return node;
}

function article(finding) {
  return element("article", "",
    element("p", "", element("span", `tag ${finding.severity}`, finding.severity), " ", element("b", "", finding.check), " ",
      element("code", "", finding.where)),
    element("p", "", finding.message, " ", element("span", "quiet", finding.hint)),
    element("div", "cards", ...finding.cards.map(card)),
    element("p", "quiet small", [...finding.places, `fingerprint ${finding.fingerprint}`].join(" · ")));
}

function showMore() {
  const shown = byId("list").childElementCount;
  byId("list").append(...matching.slice(shown, shown + PAGE).map(article));
  byId("more").hidden = shown + PAGE >= matching.length;
}

function filter() {
  const words = byId("search").value.toLowerCase();
  const chosen = Object.entries(FILTERS).map(([id, values]) => [byId(id).value, values]).filter(([value]) => value);
  const text = (f) => (f.text ??= [f.where, f.message, f.fingerprint, ...f.cards.map((c) => c.head + c.question.join(""))].join(" ").toLowerCase());
  matching = findings.filter((f) => chosen.every(([value, values]) => values(f).includes(value)) && (!words || text(f).includes(words)));
  byId("count").textContent = `${matching.length} of ${findings.length} cases`;
  byId("list").replaceChildren();
  showMore();
}

for (const [id, values] of Object.entries(FILTERS)) {
  byId(id).append(new Option("all", ""), ...[...new Set(findings.flatMap(values))].sort().map((value) => new Option(value, value)));
  byId(id).addEventListener("change", filter);
}
for (const link of document.querySelectorAll("[data-check]")) {
  link.addEventListener("click", () => {
    byId("check").value = link.dataset.check;
    filter();
  });
}
byId("search").addEventListener("input", filter);
byId("more").addEventListener("click", showMore);
filter();
