// The chosen files, in two lists that take dropped files too.

import { byId, make } from "./dom.js";

let lastId = 0;

const isReadable = (blob) => blob.slice(0, 1).arrayBuffer().then(() => true, () => false);

export class ChosenFiles {
  files = [];
  #zone;
  #onChange;

  constructor(id, onChange) {
    [this.#zone, this.#onChange] = [byId(id), onChange];
    const [zone, input] = [this.#zone, this.#zone.querySelector("input")];
    input.addEventListener("change", (event) => {
      event.stopPropagation();
      this.add([...input.files]);
      // Otherwise choosing the same file again would be no change.
      input.value = "";
    });
    zone.addEventListener("dragover", () => zone.classList.add("over"));
    zone.addEventListener("dragleave", () => zone.classList.remove("over"));
    zone.addEventListener("drop", ({ dataTransfer }) => {
      zone.classList.remove("over");
      this.add([...dataTransfer.files]);
    });
  }

  /** A file that is chosen again keeps its place. Another file of the same name, from another folder, is added. */
  async add(blobs) {
    for (const blob of blobs) {
      const namesakes = this.files.filter((file) => file.blob.name === blob.name);
      const isSame = async (other) => (other.size === blob.size && other.lastModified === blob.lastModified) || !(await isReadable(other));
      const earlier = namesakes[(await Promise.all(namesakes.map((file) => isSame(file.blob)))).indexOf(true)];
      const file = { id: ++lastId, name: earlier?.name ?? this.#unusedName(blob.name), blob };
      this.files = earlier ? this.files.map((other) => (other === earlier ? file : other)) : [...this.files, file];
    }
    this.#changed();
  }

  clear() {
    this.files = [];
  }

  #unusedName(name) {
    let unused = name;
    const isUsed = () => this.files.some((file) => file.name === unused);
    for (let number = 2; isUsed(); number += 1) unused = `${name} (${number})`;
    return unused;
  }

  #changed() {
    const row = (file) => {
      const onclick = () => {
        this.files = this.files.filter((other) => other !== file);
        this.#zone.querySelector("input").focus();
        this.#changed();
      };
      const remove = make("button", { type: "button", className: "link", ariaLabel: `Remove ${file.name}`, onclick }, "Remove");
      return make("li", {}, make("span", {}, file.name), remove);
    };
    this.#zone.querySelector("ul").replaceChildren(...this.files.map(row));
    this.#onChange();
  }
}

// Otherwise the browser leaves the page to open a file that is dropped beside a list.
for (const type of ["dragover", "drop"]) document.addEventListener(type, (event) => event.preventDefault());
