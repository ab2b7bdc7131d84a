// The lab's chart follows its controls. Only the latest setting is computed.
"use strict";

let wantedQuery, isComputing, isDragging;

async function compute(form) {
  const [box, action] = [document.getElementById("result"), form.getAttribute("action")];
  isComputing = true;
  let query;
  while (query !== wantedQuery && form.isConnected) {
    query = wantedQuery;
    await load(box, `${action}/result?${query}`);
  }
  isComputing = false;
  const layout = box.querySelector("[data-layout]")?.dataset.layout;
  if (layout === undefined || !form.isConnected) return;
  history.replaceState(null, "", `${action}?${query}`);
  if (layout !== form.dataset.layout && !isDragging) showOtherControls(`${action}?${query}`, box);
}

async function showOtherControls(address, box) {
  const reply = await send(address);
  const focused = document.activeElement.id;
  show(reply, { replaces: true });
  document.getElementById("result").replaceWith(box);
  document.getElementById(focused)?.focus({ preventScroll: true });
}

function follow(control) {
  const values = valuesOf(control.form);
  values.set("-changed", control.name);
  wantedQuery = values.toString();
  if (!isComputing) compute(control.form);
}

function followSlider(slider) {
  const typed = slider.parentNode.querySelector("[name]");
  typed.value = slider.ariaValueText = slider.dataset.steps.split(" ")[slider.value];
  follow(typed);
}

document.addEventListener("pointerdown", ({ target }) => (isDragging = target.matches("[data-steps]")));
document.addEventListener("input", ({ target }) => target.matches("[data-steps]") && followSlider(target));
document.addEventListener("change", ({ target }) => {
  if (target.closest("[data-goes-on-change]")) target.form.requestSubmit();
  else if (target.matches(".controls [name]")) follow(target);
  else if (target.matches("[data-steps]") && isDragging) (isDragging = false), followSlider(target);
});
