"use strict";
// The page works without this script. It adds the matrix's filter and the copy buttons, and opens a
// finding that a link leads to.

function filterMatrices() {
  const words = document.getElementById("filter").value.toLowerCase().split(/[\s/,]+/);
  const kinds = document.getElementById("show").value.split(" ");
  let shown = 0;
  let total = 0;
  for (const matrix of document.querySelectorAll(".matrix")) {
    const suite = matrix.querySelector("h3").textContent;
    const shownBefore = shown;
    for (const row of matrix.querySelector("tbody").rows) {
      const name = `${suite} ${row.cells[0].textContent}`.toLowerCase();
      row.hidden = !kinds.includes(row.className) || !words.every((word) => name.includes(word));
      shown += row.hidden ? 0 : 1;
      total += 1;
    }
    matrix.hidden = shown === shownBefore;
  }
  document.getElementById("shown").textContent = `${shown} of ${total} rows`;
}

function openFinding(hash) {
  const finding = document.getElementById(hash.slice(1));
  if (finding?.matches(".finding")) {
    finding.open = true;
    finding.querySelector("summary").focus();
  }
}

async function copyCommand(button) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  // A page served over plain HTTP has no clipboard; the selection is then ready for Ctrl-C.
  const writing = navigator.clipboard?.writeText(command.textContent);
  const copied = await writing?.then(() => true).catch(() => false);
  button.textContent = copied ? "Copied" : "Selected";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

const filters = document.querySelector(".filters");
if (filters) {
  filters.hidden = false;
  filters.addEventListener("input", filterMatrices);
  filterMatrices();
}
for (const button of document.querySelectorAll(".command button")) {
  button.hidden = false;
  button.addEventListener("click", () => copyCommand(button));
}
for (const link of document.querySelectorAll(".matrix a")) {
  link.addEventListener("click", () => openFinding(link.hash));
}
addEventListener("hashchange", () => openFinding(location.hash));
openFinding(location.hash);
