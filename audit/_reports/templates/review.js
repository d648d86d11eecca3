// One item at a time, with a list of its neighbours, so that the size of the packet does not matter.
const LISTED = 21;
const items = packet.items;
for (const item of items) item.name = nameOf(item.about);
const undone = [];
let matching = items;
let current = items[0];

const entryOf = (item) => work.get(item.name);
const isHidden = (item) => byId("blind").checked && !entryOf(item)?.decision && entryOf(item)?.answered === undefined && item.card.options.some(([, isKey]) => isKey);
const unmarked = (one) => ({ ...one, context: [one.context.join("")], question: [one.question.join("")], options: one.options.map(([label, isKey, text]) => [label, isKey, [text.join("")]]) });

function change(item, changes) {
  record(item.name, { ...item.about, ...entryOf(item), ...changes });
}

function revealed(item) {
  const { answered, edit } = entryOf(item) ?? {};
  const support = item.support ? [element("div", "card", element("p", "quiet small", "From its document"), item.support)] : [];
  for (const node of support) node.lang = item.card.lang ?? "";
  const proposal = edit && [edit.question, ...edit.choices.map((text, at) => text + (edit.keys.includes(at) ? " ✓" : "")), ...edit.answers].join("\n");
  return [
    ...(answered ? [element("p", "", `You answered: ${answered}`)] : []),
    ...(proposal ? [element("div", "card", element("p", "quiet small", "Your edit"), proposal)] : []),
    ...item.findings.map(([severity, check, message]) => element("p", "", element("span", `tag ${severity}`, severity), " ", element("b", "", check), " ", message)),
    ...item.earlier.map((text) => element("p", "", element("span", "tag note", "earlier"), " ", text)),
    ...support,
    element("div", "cards", ...item.beside.map((other) => card(other))),
  ];
}

function answer(said) {
  change(current, { answered: said });
  show(current);
}

function answering(item) {
  const labels = item.card.options.map(([label]) => label).filter((label) => label !== "=");
  if (labels.length) return ["Your answer:", ...labels.map((label, at) => button(at < 9 ? `${label} (${at + 1})` : label, () => answer(label)))];
  const box = Object.assign(element("input"), { ariaLabel: "Your answer" });
  box.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && answer(box.value));
  return ["Your answer:", box, button("Show the key", () => answer(box.value))];
}

function showList() {
  const first = Math.max(0, Math.min(matching.indexOf(current) - (LISTED >> 1), matching.length - LISTED));
  byId("list").replaceChildren(...matching.slice(first, first + LISTED).map((item) => {
    const state = entryOf(item)?.decision ?? (item.findings.length && !isHidden(item) ? "flag" : "");
    const node = button(element("span", `tag ${state === "flag" ? "warning" : state}`, state), () => show(item));
    node.append(" ", item.card.question.join("").slice(0, 80));
    if (item === current) node.ariaCurrent = "true";
    return node;
  }));
  byId("found").textContent = `${matching.length} items`;
}

function show(item) {
  current = item;
  const [hidden, entry] = [isHidden(item), entryOf(item)];
  closeEditor();
  byId("item").replaceChildren(card(hidden ? unmarked(item.card) : item.card, { whole: true, showKey: !hidden }));
  byId("revealed").replaceChildren(...(hidden ? [] : revealed(item)));
  byId("answering").replaceChildren(...(hidden ? answering(item) : []));
  byId("answering").hidden = !hidden;
  for (const verdict of VERDICTS) byId(verdict).disabled = hidden;
  byId("undo").disabled = !undone.length;
  byId("reason").value = entry?.reason ?? "";
  byId("place").textContent = `${items.indexOf(item) + 1} of ${items.length}`;
  byId("state").replaceChildren(...(entry?.decision ? [element("span", `tag ${entry.decision}`, entry.decision)] : []));
  const decided = items.filter((one) => entryOf(one)?.decision).length;
  Object.assign(byId("progress"), { max: items.length, value: decided });
  byId("count").textContent = `${decided} of ${items.length} decided`;
  showList();
}

function move(step) {
  show(matching[matching.indexOf(current) + step] ?? current);
}

function decide(decision, edit) {
  if (isHidden(current)) return;
  if (decision === "edit" && !edit) return openEditor(current, entryOf(current)?.edit, (edited) => decide("edit", edited));
  undone.push([current, entryOf(current)]);
  change(current, { decision, edit, reason: byId("reason").value.trim(), time: new Date().toISOString() });
  const at = matching.indexOf(current);
  show([...matching.slice(at + 1), ...matching].find((item) => !entryOf(item)?.decision) ?? current);
}

function undo() {
  if (!undone.length) return;
  const [item, entry] = undone.pop();
  record(item.name, entry);
  show(item);
}

function filter() {
  const [words, wanted] = [folded(byId("search").value), byId("show").value];
  const isWanted = (item) => !wanted || (wanted === "flagged" ? item.findings.length : (entryOf(item)?.decision ?? "undecided") === wanted);
  const text = (item) => (item.text ??= folded([item.about.id, cardText(item.card), ...item.findings.flat()].join(" ")));
  matching = items.filter((item) => isWanted(item) && (!words || text(item).includes(words)));
  show(matching.includes(current) ? current : matching[0] ?? current);
}

// Keys go by their place on the keyboard, so that they also work in a Korean or Russian layout.
const KEYS = {
  KeyA: () => decide("accept"), KeyE: () => decide("edit"), KeyD: () => decide("drop"), KeyU: () => decide("unsure"), KeyZ: undo,
  KeyR: () => byId("reason").focus(), Slash: () => byId("search").focus(), ArrowLeft: () => move(-1), ArrowRight: () => move(1),
};

function pressed(event) {
  const isEditing = !byId("editor").hidden;
  if (event.key === "Escape") return document.activeElement.blur();
  if (isEditing && event.key === "Enter" && (event.ctrlKey || event.metaKey)) return byId("editor").requestSubmit();
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (isEditing || isTyping || event.ctrlKey || event.metaKey || event.altKey || (event.repeat && !event.code.startsWith("Arrow"))) return;
  const label = event.code.startsWith("Digit") && isHidden(current) && current.card.options[event.code.at(-1) - 1]?.[0];
  if (label && label !== "=") answer(label);
  else if (event.code in KEYS) KEYS[event.code]();
  else return;
  event.preventDefault();
}

for (const verdict of VERDICTS) byId(verdict).addEventListener("click", () => decide(verdict));
const CLICKS = { undo, download, previous: () => move(-1), next: () => move(1), open: () => byId("load").click() };
for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", action);
for (const id of ["search", "show"]) byId(id).addEventListener("input", filter);
byId("reason").addEventListener("input", () => change(current, { reason: byId("reason").value.trim() }));
byId("blind").addEventListener("change", () => show(current));
byId("load").addEventListener("change", async (event) => {
  await load(event.target.files[0]);
  event.target.value = "";
  show(current);
});
addEventListener("keydown", pressed);
addEventListener("storage", (event) => {
  if (!event.key?.startsWith(`${PREFIX}[`)) return;
  if (event.newValue) work.set(event.key.slice(PREFIX.length), JSON.parse(event.newValue));
  else work.delete(event.key.slice(PREFIX.length));
  showList();
});
Object.assign(byId("blind"), { checked: packet.blind, disabled: packet.blind });
restore();
show(items.find((item) => !entryOf(item)?.decision) ?? items[0]);
