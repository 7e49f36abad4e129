// Shows errors and the run's size while the launch form is being filled.

const PAUSE_MS = 300;
const form = document.querySelector("[data-check]");
let timer;
let latest;

async function check() {
  const request = (latest = fetch(form.dataset.check, { method: "POST", body: new FormData(form) }));
  const answer = await request.then((response) => response.json()).catch(() => null);
  if (!answer || request !== latest) return;
  document.getElementById("outlook").innerHTML = answer.outlook;
  for (const place of form.querySelectorAll("[data-error]")) {
    place.textContent = answer.errors[place.dataset.error] ?? "";
    if (place.textContent) place.closest("details").open = true;
  }
}

form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE_MS);
});
form.querySelector(".field:has([data-error]:not(:empty)) :is(input:not([type=hidden]), select)")?.focus();
