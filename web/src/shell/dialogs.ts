/** Modal dialogs, menus, and the searchable list that the command palette and the file pickers share. */
import { ApiError } from "../api";
import { button, type Child, h, matcher, VirtualList } from "../dom";

/** Gives the label of the button that closed it, or null. Enter presses the last. */
export function dialog(title: string, content: Child[], buttons: string[]): Promise<string | null> {
    const last = buttons.length - 1;
    const choices = buttons.map((label, index) =>
        index === last
            ? h("button", { value: label, className: "primary" }, label)
            : button(label, () => element.close(label)),
    );
    const form = h("form", { method: "dialog" }, h("h2", {}, title), ...content, h("div", "actions", ...choices));
    const element: HTMLDialogElement = h("dialog", { ariaLabel: title }, form);
    document.body.append(element);
    element.showModal();
    return new Promise((resolve) => {
        element.onclose = () => {
            element.remove();
            resolve(element.returnValue || null);
        };
    });
}

export async function confirm(title: string, text: string, verb: string): Promise<boolean> {
    return (await dialog(title, [h("p", {}, text)], ["Cancel", verb])) === verb;
}

export async function askForText(title: string, initial: string, verb: string): Promise<string | null> {
    const input = h("input", { value: initial, required: true, ariaLabel: title });
    const answer = dialog(title, [input], ["Cancel", verb]);
    input.select();
    return (await answer) === verb ? input.value : null;
}

/** Tries without overwriting, and again if the user agrees to that. Gives null if not. */
export async function withConsent<T>(write: (overwrite: boolean) => Promise<T>): Promise<T | null> {
    try {
        return await write(false);
    } catch (error) {
        if (!(error instanceof ApiError) || (error.code !== "changed" && error.code !== "exists")) throw error;
        const title = error.code === "changed" ? "The file has changed on disk" : "The file exists";
        return (await confirm(title, error.message, "Overwrite")) ? write(true) : null;
    }
}

export interface Choice {
    label: string;
    detail?: string;
    keys?: string;
}

export function choose<Item extends Choice>(placeholder: string, items: Item[]): Promise<Item | null> {
    let fitting = items;
    let active = 0;
    let chosen: Item | null = null;
    const take = (item: Item | undefined): void => {
        chosen = item ?? null;
        element.close();
    };
    const list = new VirtualList<Item>((item, index) =>
        h(
            "div",
            { className: "row", role: "option", ariaSelected: String(index === active), onclick: () => take(item) },
            h("span", "name", item.label),
            h("span", "detail", item.detail),
            item.keys && h("kbd", {}, item.keys),
        ),
    );
    const input = h("input", { placeholder, ariaLabel: placeholder });
    input.oninput = () => {
        const fits = matcher(input.value);
        const rank = (item: Item): number =>
            item.label.toLowerCase() === input.value.toLowerCase() ? 0 : fits(item.label) ? 1 : 2;
        fitting = items.filter((item) => fits(`${item.label} ${item.detail ?? ""}`)).sort((a, b) => rank(a) - rank(b));
        active = 0;
        list.show(fitting);
    };
    input.onkeydown = (event) => {
        const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
        if (event.key === "Enter") take(fitting[active]);
        else if (move) active = Math.min(Math.max(active + move, 0), fitting.length - 1);
        else return;
        event.preventDefault();
        list.reveal(active);
        list.draw();
    };
    const element = h("dialog", { className: "palette", ariaLabel: placeholder }, input, list.element);
    element.onclick = (event) => {
        if (event.target === element) element.close();
    };
    document.body.append(element);
    element.showModal();
    list.show(fitting);
    return new Promise((resolve) => {
        element.onclose = () => {
            element.remove();
            resolve(chosen);
        };
    });
}

export interface MenuItem extends Choice {
    run: () => unknown;
    /** Buttons at its right. */
    extras?: HTMLElement[];
}

export function menu(anchor: HTMLElement, items: MenuItem[]): void {
    const { left, bottom } = anchor.getBoundingClientRect();
    const rows = items.map((item) =>
        h(
            "div",
            "row",
            h(
                "button",
                { role: "menuitem", title: item.detail ?? "", onclick: () => (element.hidePopover(), item.run()) },
                h("span", "name", item.label),
                h("span", "detail", item.detail),
                item.keys && h("kbd", {}, item.keys),
            ),
            ...(item.extras ?? []),
        ),
    );
    const element = h("div", { className: "menu", popover: "auto", role: "menu" }, ...rows);
    element.ontoggle = (event) => {
        if (event.newState === "closed") element.remove();
    };
    anchor.ownerDocument.body.append(element);
    element.showPopover();
    const room = anchor.ownerDocument.documentElement;
    element.style.left = `${Math.max(Math.min(left, room.clientWidth - element.offsetWidth), 0)}px`;
    element.style.top = `${Math.max(Math.min(bottom, room.clientHeight - element.offsetHeight), 0)}px`;
}
