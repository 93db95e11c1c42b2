function showTable({ columns, main, rows, anchors }) {
  const PAGE = 200;
  const [filter, every, shown, results, more] = ["filter", "every", "shown", "results", "more"].map((id) => document.getElementById(id));
  const order = Array.from({ length: rows }, (_, row) => row);
  const isBlank = (value) => value === null || value === "" || Number.isNaN(value);
  const add = (parent, tag) => parent.appendChild(document.createElement(tag));
  let limit = PAGE;

  // A CSV's cells are text. Commas mark thousands, unless a cell of the column shows that they do not.
  function numbersIn(cells) {
    const bare = cells.map((cell) => typeof cell === "string" ? cell.replace(/[\s%\p{Sc}]/gu, "").replace("−", "-") : cell);
    const hasDecimalComma = bare.some((cell) => /^[-+]?([\d.]+,(\d{1,2}|\d{4,})|0,\d+)$/.test(cell));
    const plain = (cell) => hasDecimalComma && cell.includes(",") ? cell.replaceAll(".", "").replace(",", ".") : cell.replaceAll(",", "");
    return bare.map((cell) => isBlank(cell) ? NaN : typeof cell === "number" ? cell : /^[-+.,\de]+$/i.test(cell) ? Number(plain(cell)) : NaN);
  }

  function cellText(value, { isScore }) {
    if (isBlank(value)) return "–";
    if (typeof value !== "number") return value;
    if (value && Math.abs(value) < 0.01) return Number(value.toPrecision(2));
    return isScore ? value.toFixed(2) : Number(value.toFixed(4));
  }

  // Every word of the query must be in some cell, so a pair is found across its two columns.
  function matching() {
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const within = (some) => (row) => words.every((word) => some.some(({ cells }) => cells[row]?.toLowerCase?.().includes(word)));
    if (!words.length) return order;
    const found = order.filter(within(columns));
    if (!anchors) return found;
    const isNamed = within(columns.filter(({ name }) => name !== "context"));
    return [...found.filter(isNamed), ...found.filter((row) => !isNamed(row))];
  }

  function markWord(cell, context, row) {
    const word = document.getElementById(anchors[row])?.textContent ?? "";
    const escaped = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    const parts = word ? context.split(new RegExp(`(?<![\\p{L}\\d])(${escaped})(?![\\p{L}\\d])`, "iu")) : [context];
    const occurrence = columns.find(({ name }) => name === "occurrence")?.cells[row];
    parts.forEach((part, at) => {
      if (at % 2 && (!occurrence || at === 2 * occurrence - 1)) add(cell, "b").textContent = part;
      else cell.append(part);
    });
  }

  function draw() {
    const found = matching(), body = document.createElement("tbody");
    const visible = columns.slice(0, every?.checked === false ? main : undefined);
    for (const row of found.slice(0, limit)) {
      const line = body.insertRow();
      for (const column of visible) {
        const value = column.cells[row];
        let cell = line.insertCell();
        cell.className = column.style;
        cell.dataset.heading = column.name;
        if (column.isProse) cell = add(cell, "div");
        if (anchors && column === columns[0]) (cell = add(cell, "a")).href = "#" + anchors[row];
        if (typeof value === "number") cell.title = value;
        if (anchors && column.name === "context") markWord(cell, value, row);
        else cell.textContent = cellText(value, column);
      }
    }
    columns.forEach(({ heading }, at) => { heading.hidden = at >= visible.length; });
    results.tBodies[0].replaceWith(body);
    shown.textContent = `${body.rows.length.toLocaleString("en")} of ${found.length.toLocaleString("en")} rows`;
    more.hidden = found.length <= limit;
  }

  // Numbers come first, then text in its natural order, and blanks last, whichever way it runs.
  function sort({ heading, cells, isScore }) {
    const current = heading.getAttribute("aria-sort");
    const descends = current ? current === "ascending" : isScore;
    for (const other of columns) other.heading.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
    const numbers = numbersIn(cells), { compare } = new Intl.Collator("en", { numeric: true });
    const kinds = cells.map((cell, row) => isBlank(cell) ? 2 : Number(Number.isNaN(numbers[row])));
    const difference = (i, j) => numbers[i] - numbers[j] || (cells[i] === cells[j] ? 0 : compare(cells[i], cells[j]));
    order.sort((i, j) => kinds[i] - kinds[j] || (descends ? -1 : 1) * difference(i, j));
    draw();
  }

  for (const column of columns) {
    const sample = column.cells.slice(0, PAGE).filter((cell) => !isBlank(cell));
    const isNumeric = 2 * numbersIn(sample).filter(Number.isNaN).length <= sample.length;
    column.style = column.isProse ? "long" : isNumeric ? "number" : "";
    column.heading = Object.assign(add(results.tHead.rows[0], "th"), { scope: "col", className: column.style, title: column.note });
    column.heading.dataset.scale = column.scale;
    column.heading.onclick = () => sort(column);
    const button = add(column.heading, "button");
    button.ariaLabel = column.name;
    for (const part of column.name.split(/(?<=_)/)) button.append(part, document.createElement("wbr"));
  }
  results.classList.toggle("cards", columns.some(({ isProse }) => isProse));
  results.onclick = ({ target }) => {
    if (!target.closest("a")) return;
    results.querySelector(".visited")?.classList.remove("visited");
    target.closest("tr").classList.add("visited");
  };
  filter.oninput = () => { limit = PAGE; draw(); };
  every?.addEventListener("change", draw);
  more.onclick = () => { limit += Math.min(2 * limit, 10 * PAGE); draw(); };
  addEventListener("DOMContentLoaded", draw);
}
