// A reviewer's decisions: in memory, in the browser's storage, and as a file.
const packet = JSON.parse(byId("data").textContent);
const VERDICTS = ["accept", "edit", "drop", "unsure"];
const nameOf = (about) => JSON.stringify(about.copy ? [about.item, about.id, about.subset, about.split, about.copy.number] : [about.item]);
const PREFIX = `benchlint-review:${packet.packet}:`;
const work = new Map(packet.decisions.map((entry) => [nameOf(entry), entry]));
let isStored = true;
let isDownloaded = true;

function say(message) {
  byId("trouble").textContent = message;
  byId("trouble").hidden = !message;
}

function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    isStored = false;
    say("This browser cannot keep your work. Download your decisions before you close or reload the page.");
  }
}

// Each decision is stored by itself, so that saving stays quick and two tabs do not overwrite each other.
function record(name, entry) {
  if (entry) work.set(name, entry);
  else work.delete(name);
  isDownloaded = false;
  withStorage((storage) => (entry ? storage.setItem(PREFIX + name, JSON.stringify(entry)) : storage.removeItem(PREFIX + name)));
}

function restore() {
  withStorage((storage) => {
    storage.setItem(`${PREFIX}test`, "");
    storage.removeItem(`${PREFIX}test`);
    for (const key of Object.keys(storage).filter((key) => key.startsWith(`${PREFIX}[`))) {
      work.set(key.slice(PREFIX.length), JSON.parse(storage.getItem(key)));
    }
  });
}

function download() {
  const decisions = [...work.values()].filter((entry) => entry.decision);
  const { schema_version, reviewer, pass } = packet;
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify({ schema_version, reviewer, pass, decisions }, null, 1)], { type: "application/json" }));
  link.download = `benchlint-decisions-${reviewer}-${pass}.json`;
  link.click();
  isDownloaded = true;
}

// Of two decisions on one item the later stays, so loading an old file loses nothing.
async function load(file) {
  let content;
  try {
    content = JSON.parse(await file.text());
    if (!content.decisions.every((entry) => entry.item && VERDICTS.includes(entry.decision))) throw new Error();
  } catch {
    return say(`${file.name} is not a file of decisions.`);
  }
  if (content.reviewer !== packet.reviewer || content.pass !== packet.pass) {
    return say(`${file.name} has the decisions of ${content.reviewer} in pass “${content.pass}”, and was not loaded.`);
  }
  if (isStored) say("");
  for (const entry of content.decisions) {
    const own = work.get(nameOf(entry));
    if (!own?.decision || (own.time ?? "") <= (entry.time ?? "")) record(nameOf(entry), entry);
  }
}

addEventListener("beforeunload", (event) => {
  if (!isStored && !isDownloaded) event.preventDefault();
});
