"use strict";
const byId = (id) => document.getElementById(id);
const LONG = 700;

// Strings are appended as text nodes, so nothing in an item is ever parsed as HTML.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function button(label, action, className = "") {
  const node = element("button", className, label);
  node.type = "button";
  node.addEventListener("click", action);
  return node;
}

const codePoint = (mark) => `⟨U+${mark.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}⟩`;
const visible = (text) => text.replace(/(?![\n\t\r])[\p{Cc}\p{Cf}]/gu, codePoint);
const marked = (pieces) => pieces.map((text, at) => (at % 2 && text ? element("mark", "", visible(text)) : text));

// A long text shows its start and what stands around each mark, until it is expanded.
function shortened(pieces) {
  return pieces.map((text, at) => {
    const tail = at < pieces.length - 1 ? 120 : 0;
    return at % 2 || text.length < 400 ? text : `${text.slice(0, 240)} … ${tail ? text.slice(-tail) : ""}`;
  });
}

function prose(pieces, className, whole) {
  if (whole || pieces.join("").length < LONG) return element("p", className, ...marked(pieces));
  const node = element("p", className, ...marked(shortened(pieces)));
  node.append(button("Show all", () => node.replaceChildren(...marked(pieces)), "plain"));
  return node;
}

function card(item, { whole = false, showKey = true } = {}) {
  const options = item.options.filter(([label]) => showKey || label !== "=").map(([label, isKey, text]) =>
    element("p", isKey && showKey ? "option key" : "option", element("b", "", label),
      element("span", "", ...marked(text), isKey && showKey ? " ✓" : "")));
  const head = element("p", "quiet small", item.head, ...(item.remark ? [" ", element("span", "tag note", item.remark)] : []));
  const node = element("div", "card", head, prose(item.context, "passage", whole), prose(item.question, "question", whole), ...options);
  if (item.lang) node.lang = item.lang;
  return node;
}

const cardText = (item) =>
  [item.head, item.context.join(""), item.question.join(""), ...item.options.map(([, , text]) => text.join(""))].join(" ");
const folded = (text) => text.normalize("NFC").toLowerCase();
