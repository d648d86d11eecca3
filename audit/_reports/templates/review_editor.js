// The form in which a reviewer rewrites an item.
function asEdit(item) {
  const options = item.card.options.map(([label, isKey, text]) => ({ label, isKey, text: text.join("") }));
  const choices = options.filter(({ label }) => label !== "=");
  return {
    context: item.card.context.join(""),
    question: item.card.question.join(""),
    choices: choices.map(({ text }) => text),
    keys: choices.flatMap(({ isKey }, at) => (isKey ? [at] : [])),
    answers: options.filter(({ label }) => label === "=").map(({ text }) => text),
  };
}

function textBox(name, text) {
  const box = element("textarea");
  box.name = name;
  box.value = text;
  box.rows = Math.min(12, 1 + Math.floor(text.length / 80));
  // A text box rewrites line ends, so a text that was not touched is given back as it came.
  const untouched = box.value;
  box.read = () => (box.value === untouched ? text : box.value);
  return box;
}

function editFault(edit, original) {
  const choices = edit.choices.map((text) => text.trim());
  if (JSON.stringify(edit) === JSON.stringify(original)) return "Nothing was changed.";
  if (!edit.question.trim() && original.question.trim()) return "The question is empty.";
  if (original.choices.length && choices.length < 2) return "An item needs two options.";
  if (new Set(choices).size < choices.length) return "Two options are the same.";
  if (original.keys.length + original.answers.length && !edit.keys.length && !edit.answers.length) return "The item needs an answer.";
}

function openEditor(item, earlier, save) {
  const original = asEdit(item);
  const start = earlier ?? original;
  const [context, question] = [textBox("context", start.context), textBox("question", start.question)];
  const answers = textBox("answers", start.answers.join("\n"));
  const options = start.choices.map((text, at) => {
    const tick = Object.assign(element("input"), { type: original.keys.length > 1 ? "checkbox" : "radio", name: "key", checked: start.keys.includes(at) });
    tick.hidden = !original.keys.length;
    tick.ariaLabel = "right answer";
    return { tick, box: textBox("option", text) };
  });
  const fault = element("p", "fault error");
  fault.hidden = true;
  const field = (label, box) => element("label", "field", label, box);
  const form = byId("editor");
  form.lang = item.card.lang ?? "";
  form.replaceChildren(
    ...(original.context ? [field("Passage", context)] : []), field("Question", question),
    ...options.map(({ tick, box }) => element("div", "choice", tick, box)),
    ...(options.length ? [] : [field("Accepted answers, one on each line", answers)]), fault,
    element("p", "tools", element("button", "", "Save edit ", element("kbd", "", "Ctrl+Enter")), button("Cancel", closeEditor)));
  form.onsubmit = (event) => {
    event.preventDefault();
    const kept = options.filter(({ box }) => box.value.trim());
    const isSame = answers.read() === start.answers.join("\n");
    const edit = {
      context: context.read(),
      question: question.read(),
      choices: kept.map(({ box }) => box.read()),
      keys: kept.flatMap(({ tick }, at) => (tick.checked ? [at] : [])),
      answers: isSame ? start.answers : answers.value.split("\n").filter((line) => line.trim()),
    };
    fault.textContent = editFault(edit, original) ?? "";
    fault.hidden = !fault.textContent;
    if (fault.hidden) save(edit);
  };
  form.hidden = false;
  question.focus();
}

function closeEditor() {
  byId("editor").hidden = true;
  byId("editor").replaceChildren();
}
