// What comes after its page: charts as they scroll into view, and sounds.
"use strict";

const LONGEST_WAIT_SECONDS = 24 * 3600;

async function load(box, address) {
  for (box.ariaBusy = "true"; box.isConnected; await new Promise((resolve) => setTimeout(resolve, RETRY_MS))) {
    try {
      const response = await fetch(address);
      if (GATEWAY_ERRORS.includes(response.status)) continue;
      const page = parsed(await response.text());
      box.replaceChildren(...(page.getElementById("trouble") ?? page.body).childNodes);
      box.ariaBusy = null;
      keepAnswerInView();
      return;
    } catch {
      // The connection has dropped.
    }
  }
}

const nearView = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearView.unobserve(target);
      load(target, target.dataset.load);
    }
  },
  { rootMargin: "600px" },
);

function loadCharts() {
  for (const box of document.querySelectorAll("[data-load]:empty")) nearView.observe(box);
}

function playInTurn([sound, ...others]) {
  sound?.addEventListener("ended", () => playInTurn(others), { once: true });
  sound?.play().catch(() => {}); // A browser may want a tap first, and the player is there for that.
}

onEachPage(() => {
  nearView.disconnect();
  loadCharts();
  playInTurn([...document.querySelectorAll("audio[data-plays]")]);
  const waiting = document.querySelector("[data-reload-in]");
  if (waiting?.dataset.reloadIn < LONGEST_WAIT_SECONDS) {
    setTimeout(() => waiting.isConnected && location.reload(), waiting.dataset.reloadIn * 1000);
  }
});
