// Turns taps on the menu, the card and the chat's buttons into commands for the order bot.

const AMOUNT_FIELDS = { with: "options", no: "no", extra: "extra", light: "light" };
const find = (selector, root = document) => root.querySelector(selector);
const copyOf = (template) => template.content.firstElementChild.cloneNode(true);

export const seen = () => find(".order-chat")?.dataset.seen ?? "";

// `send` is given { text, commands, seen }. Returns a function that stops listening.
export function listen(send, rename) {
  const say = (text, commands) => send({ text: text.slice(0, 500), commands, seen: seen() });

  function onClick(event) {
    const button = event.target.closest(".shop button");
    if (!button) return;
    const data = button.dataset;
    if (data.step) return step(button);
    // By a double click's second half, another button may have moved under the pointer.
    if (event.detail > 1 && !button.matches(".counts")) return event.preventDefault();
    if (data.commands || "close" in data) button.closest("dialog")?.close();
    if (data.commands) say(data.say, JSON.parse(data.commands));
    else if (data.groups === "") say(`1 × ${find("b", button).textContent}`, [{ do: "add", dish: data.dish }]);
    else if (data.dish) pick(button, null, say);
    else if (data.line) edit(JSON.parse(data.line), say);
    else if (data.section) find(`.order-menu [data-heading="${data.section}"]`).scrollIntoView({ behavior: "smooth", container: "nearest" });
    else if ("form" in data) ask(copyOf(button.nextElementSibling), say, rename);
  }

  document.addEventListener("click", onClick);
  document.documentElement.dataset.takesTaps = "";
  return () => {
    document.removeEventListener("click", onClick);
    delete document.documentElement.dataset.takesTaps;
  };
}

function open(form, onSubmit) {
  const dialog = Object.assign(document.createElement("dialog"), { className: "shop" });
  dialog.append(form);
  dialog.onclose = () => dialog.remove();
  dialog.onclick = (event) => {
    if (event.target === dialog && event.detail < 2) dialog.close(); // on the backdrop
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    onSubmit();
  };
  (find(".stApp") ?? document.body).append(dialog); // inside the app, whose theme it inherits
  dialog.showModal();
}

function ask(form, say, rename) {
  open(form, () => {
    const { slot, say: label } = form.dataset;
    const value = form.elements.given.value.trim();
    if (!slot) return rename(value);
    if (slot !== "time") return say(`${label}: ${value || "—"}`, [{ do: slot, value }]);
    const [day, hour, minute] = value.split(/[T:]/);
    say(`${label}: ${day} ${hour}:${minute}`, [{ do: "time", day, hour: +hour, minute: +minute, exact: true }]);
  });
}

function edit(line, say) {
  pick(find(`.order-menu [data-dish="${CSS.escape(line.sku)}"]`), line, say);
}

// Asks for a dish's options: for a new line, or for `line` of the card.
function pick(dish, line, say) {
  const menu = dish.closest(".order-menu");
  const form = copyOf(find("[data-picker]", menu));
  const name = find("b", dish).textContent;
  find("h2", form).textContent = name;
  find(".hint", form).textContent = find("small", dish)?.textContent ?? "";
  for (const number of dish.dataset.groups.split(" ").filter(Boolean)) {
    find(".groups", form).append(copyOf(find(`[data-group="${number}"]`, menu)));
  }
  if (line) fill(form, line);

  const money = new Intl.NumberFormat(menu.lang, { style: "currency", currency: menu.dataset.currency });
  form.oninput = () => {
    const extras = chosenIn(form).reduce((sum, option) => sum + (option.amount === "no" ? 0 : option.price), 0);
    find(".sum", form).textContent = money.format((+dish.dataset.price + extras) * form.elements.quantity.value);
  };
  form.oninput();

  open(form, () => {
    const chosen = chosenIn(form);
    const quantity = +form.elements.quantity.value;
    const fields = { note: form.elements.wish.value.trim() };
    for (const { sku, amount } of chosen) (fields[AMOUNT_FIELDS[amount]] ??= []).push(sku);
    const details = [...chosen.map((option) => option.text), fields.note].filter(Boolean).join(", ");
    const text = `${quantity} × ${name}${details && ` (${details})`}`;
    if (!line) return say(text, [{ do: "add", dish: dish.dataset.dish, quantity, ...fields }]);
    const clear = [...Object.keys(line.options), line.note].filter(Boolean);
    const which = { line: line.id, dish: line.sku };
    say(text, [{ do: "quantity", ...which, quantity }, { do: "options", ...which, clear, ...fields }]);
  });
}

function fill(form, line) {
  const label = find("[data-editing]", form);
  label.textContent = label.dataset.editing;
  form.elements.quantity.value = line.quantity;
  form.elements.wish.value = line.note;
  for (const input of form.querySelectorAll("[data-price]")) {
    const amount = line.options[input.value];
    const select = find("select", input.parentElement);
    if (amount && (select || amount !== "no")) input.checked = true;
    if (amount && select) select.value = amount;
  }
}

function chosenIn(form) {
  return [...form.querySelectorAll("[data-price]:checked")].map((input) => {
    const amount = find("select", input.parentElement)?.selectedOptions[0];
    const text = amount?.dataset.say ?? find("b", input.parentElement).textContent;
    return { sku: input.value, price: +input.dataset.price, amount: amount?.value ?? "with", text };
  });
}

function step(button) {
  button.form.elements.quantity.stepUp(+button.dataset.step);
  button.form.oninput();
}

// As a Streamlit component, which is run again with every redraw.
let stop;
export default function ({ setTriggerValue }) {
  stop?.();
  return (stop = listen((tap) => setTriggerValue("tap", tap)));
}
