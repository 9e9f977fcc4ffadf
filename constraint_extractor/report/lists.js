const MOST_PRINTED = 300;

// A long list that is searched, filtered and drawn one page at a time.
//
// `name` tells the lists apart, `select(query)` gives the items that a search finds, and
// `draw(items)` shows a page of them. A filter has the label `all`, its `choices`, and
// `choicesOf(item)`, which names those that keep an item: once for each time that it counts.
function pagedList({ name, size, filters, select, draw }) {
  let items = [];
  let page = 0;
  // The browser must not fill in the controls by itself after Back: the list would not follow.
  const control = label => ({ "aria-label": `${label} the ${name}`, autocomplete: "off" });
  const search = el("input", { type: "search", placeholder: "Search", oninput: refresh, ...control("Search") });
  const menus = filters.map(({ all, choices }) => {
    const options = [all, ...choices].map((label, index) => el("option", { value: index }, label));
    return el("select", { onchange: refresh, ...control("Filter") }, options);
  });
  const controls = el("div", { class: "controls" });
  const pagers = [pager(() => {}), pager(() => controls.scrollIntoView())];
  fill(pagers[0].count, { class: "count", role: "status" }, []);

  function pager(afterwards) {
    const count = el("span");
    const buttons = [["Previous", -1], ["Next", 1]].map(
      ([label, step]) => el("button", { onclick: () => { turn(page + step); afterwards(); } }, label));
    return { count, buttons, node: el("span", { class: "pages" }, buttons, count) };
  }

  function turn(to) {
    const last = Math.max(0, Math.ceil(items.length / size) - 1);
    page = Math.max(0, Math.min(to, last));
    for (const { buttons } of pagers) {
      buttons[0].setAttribute("aria-disabled", page === 0); // a disabled button would drop the focus
      buttons[1].setAttribute("aria-disabled", page === last);
    }
    pagers[1].node.hidden = last === 0;
    show(page * size, size);
    keep();
  }

  function keep() {
    keepInHistory(name, { values: fields.map(field => field.value), page });
  }

  function show(first, most) {
    const shown = items.slice(first, first + most);
    const text = shown.length ? `${first + 1}–${first + shown.length} of ${items.length}` : "none";
    for (const { count } of pagers) count.textContent = text;
    draw(shown);
  }

  function passes(item, index) {
    const { choices, choicesOf } = filters[index];
    const chosen = Number(menus[index].value);
    return chosen === 0 || choicesOf(item).includes(choices[chosen - 1]);
  }

  // Each menu counts what the search and the other menus leave.
  function refresh() {
    const found = select(fold(search.value));
    const left = but => found.filter(item => filters.every((_, index) => index === but || passes(item, index)));
    filters.forEach((filter, index) => showCounts(menus[index], filter, left(index), name));
    items = left();
    turn(0);
  }

  // Clears the search and the filters, and turns to the page of an item.
  function reveal(item) {
    search.value = "";
    for (const menu of menus) menu.value = 0;
    refresh();
    turn(Math.floor(items.indexOf(item) / size));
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
  fill(controls, {}, [fields, pagers[0].node]);
  return { refresh, reveal, controls, below: el("div", { class: "controls below" }, pagers[1].node) };
}

// Writes beside each choice of a menu how many of the items it keeps.
function showCounts(menu, { all, choices, choicesOf }, items, name) {
  const counts = new Map(choices.map(choice => [choice, { times: 0, items: 0 }]));
  for (const item of items) {
    const own = choicesOf(item).filter(choice => counts.has(choice));
    for (const choice of own) counts.get(choice).times++;
    for (const choice of new Set(own)) counts.get(choice).items++;
  }
  menu.options[0].text = `${all} (${items.length})`;
  choices.forEach((choice, index) => {
    const { times, items } = counts.get(choice);
    const noun = items === 1 ? name.replace(/s$/, "") : name;
    menu.options[index + 1].text = `${choice} (${times === items ? times : `${times} in ${items} ${noun}`})`;
  });
}

// Keeps a list's state in the browser's history, where Back finds it.
function keepInHistory(name, state) {
  try {
    history.replaceState({ ...history.state, [name]: state }, "");
  } catch {
    // A browser may refuse when it is asked very often.
  }
}
