// One model stands out in every table and chart.
"use strict";
const picker = document.getElementById("pick");
const names = [...picker.options].map((option) => option.textContent);
const modelOf = (row) => [...row.cells].slice(0, 2).map((cell) => names.indexOf(cell.textContent)).find((at) => at >= 0);

function pick(at) {
  picker.selectedIndex = at;
  for (const row of document.querySelectorAll("tr")) row.classList.toggle("picked", modelOf(row) === at);
  for (const label of document.querySelectorAll("svg text")) {
    label.classList.toggle("picked", [label.textContent, label.textContent.replace(/^\d+  /, "")].includes(names[at]));
  }
  for (const line of document.querySelectorAll("[data-line]")) {
    const isPicked = line.classList.toggle("picked", Number(line.dataset.line) === at);
    if (isPicked) line.parentNode.append(line);
  }
}

picker.addEventListener("change", () => pick(picker.selectedIndex));
for (const row of document.querySelectorAll("tr")) {
  if (modelOf(row) !== undefined) row.addEventListener("click", () => pick(modelOf(row)));
}
for (const line of document.querySelectorAll("[data-line]")) line.addEventListener("click", () => pick(Number(line.dataset.line)));
pick(picker.selectedIndex);
