const MOST_PRINTED = 300;

// A long list that is searched, filtered and drawn one page at a time.
//
// `name` tells the lists apart, `select(query, passes)` gives the items to show, and `draw(items)`
// shows a page of them. A filter is a list of [label, test of an item] pairs.
function pagedList({ name, size, filters, select, draw }) {
  let items = [];
  let page = 0;
  // The browser must not fill in the controls by itself after Back: the list would not follow.
  const control = label => ({ "aria-label": `${label} the ${name}`, autocomplete: "off" });
  const search = el("input", { type: "search", placeholder: "Search", oninput: refresh, ...control("Search") });
  const menus = filters.map(choices => {
    const options = choices.map(([label], index) => el("option", { value: index }, label));
    return el("select", { onchange: refresh, ...control("Filter") }, options);
  });
  const count = el("span", { class: "count", role: "status" });
  const buttons = [["Previous", -1], ["Next", 1]].map(
    ([label, step]) => el("button", { onclick: () => turn(page + step) }, label));

  function turn(to) {
    const last = Math.max(0, Math.ceil(items.length / size) - 1);
    page = Math.max(0, Math.min(to, last));
    buttons[0].setAttribute("aria-disabled", page === 0); // a disabled button would drop the focus
    buttons[1].setAttribute("aria-disabled", page === last);
    show(page * size, size);
    keep();
  }

  function keep() {
    keepInHistory(name, { values: fields.map(field => field.value), page });
  }

  function show(first, most) {
    const shown = items.slice(first, first + most);
    count.textContent = shown.length ? `${first + 1}–${first + shown.length} of ${items.length}` : "none";
    draw(shown);
  }

  function refresh() {
    const tests = filters.map((choices, index) => choices[menus[index].value][1]);
    items = select(fold(search.value), item => tests.every(test => test(item)));
    turn(0);
  }

  const fields = [search, ...menus];
  const saved = history.state?.[name];
  addEventListener("hashchange", keep); // a link to a section makes a new entry
  fields.forEach((field, index) => {
    const value = saved?.values[index];
    if (value !== undefined && (field === search || value < field.length)) field.value = value;
  });
  refresh();
  // Paper has no Next button, so a list of moderate length is printed whole.
  addEventListener("beforeprint", () => items.length <= MOST_PRINTED && show(0, items.length));
  addEventListener("afterprint", () => turn(page));
  if (saved) turn(saved.page);
  return { refresh, controls: el("div", { class: "controls" }, fields, el("span", { class: "pages" }, buttons, count)) };
}

// Keeps a list's state in the browser's history, where Back finds it.
function keepInHistory(name, state) {
  try {
    history.replaceState({ ...history.state, [name]: state }, "");
  } catch {
    // A browser may refuse when it is asked very often.
  }
}

// A filter's choices with the number of items that each one keeps.
function counted(items, choices) {
  return choices.map(([label, test]) => [`${label} (${items.filter(test).length})`, test]);
}
