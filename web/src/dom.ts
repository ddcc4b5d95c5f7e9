/** Builds elements. Strings always become text, so a name from a file can never become markup. */

export type Child = Node | string | null | false | undefined;
type Properties<E> = Partial<Omit<E, "style" | "dataset">> & { style?: string; dataset?: Record<string, string> };

export function h<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    properties: Properties<HTMLElementTagNameMap[Tag]> | string = {},
    ...children: Child[]
): HTMLElementTagNameMap[Tag] {
    const element = document.createElement(tag);
    const { style, dataset, ...rest }: Properties<HTMLElement> =
        typeof properties === "string" ? { className: properties } : (properties as Properties<HTMLElement>);
    Object.assign(element, rest);
    Object.assign(element.dataset, dataset);
    if (style) element.style.cssText = style;
    fill(element, ...children);
    return element;
}

export function fill(element: Element, ...children: Child[]): void {
    element.replaceChildren(...children.filter((child): child is Node | string => !!child));
}

export function button(
    label: string,
    onclick: (event: MouseEvent) => unknown,
    className = "",
    title = "",
): HTMLButtonElement {
    return h(
        "button",
        { type: "button", className, title, onclick, ariaLabel: label.length > 2 ? null : title },
        label,
    );
}

/** What a panel shows in place of its content, with what to do about it. */
export function emptyState(text: string): HTMLElement {
    return h("div", "empty", text);
}

/** Follows the pointer from a press until it is let go. */
export function drag(
    start: PointerEvent,
    move: (event: PointerEvent) => void,
    end?: (event: PointerEvent) => void,
): void {
    const view = start.view ?? window;
    const finish = (event: PointerEvent): void => {
        view.removeEventListener("pointermove", move);
        view.removeEventListener("pointerup", finish);
        end?.(event);
    };
    view.addEventListener("pointermove", move);
    view.addEventListener("pointerup", finish);
}

/** Draws only the rows in view, so that thousands scroll smoothly. */
export class VirtualList<Item> {
    static readonly ROW_HEIGHT = 22;
    readonly element = h("div", { className: "list", tabIndex: 0, role: "listbox" });
    private readonly sheet = h("div");
    private items: Item[] = [];

    constructor(private readonly row: (item: Item, index: number) => HTMLElement) {
        this.element.append(this.sheet);
        this.element.onscroll = () => this.draw();
        new ResizeObserver(() => this.draw()).observe(this.element);
    }

    show(items: Item[]): void {
        this.items = items;
        this.draw();
    }

    reveal(index: number): void {
        const top = index * VirtualList.ROW_HEIGHT;
        const lowest = top + VirtualList.ROW_HEIGHT - this.element.clientHeight;
        this.element.scrollTop = Math.min(top, Math.max(lowest, this.element.scrollTop));
    }

    draw(): void {
        const height = VirtualList.ROW_HEIGHT;
        const first = Math.min(Math.floor(this.element.scrollTop / height), Math.max(this.items.length - 1, 0));
        const shown = this.items.slice(
            first,
            first + Math.ceil((this.element.clientHeight || innerHeight) / height) + 1,
        );
        this.sheet.style.cssText = `height: ${this.items.length * height}px; padding-top: ${first * height}px`;
        fill(this.sheet, ...shown.map((item, offset) => this.row(item, first + offset)));
    }
}

/** Whether the text holds each word of a search, in any letter case. */
export function matcher(search: string): (text: string) => boolean {
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    return (text) => words.every((word) => text.toLowerCase().includes(word));
}

export function fileName(path: string): string {
    return path.slice(path.lastIndexOf("/") + 1);
}

export function withSuffix(path: string, suffix: string): string {
    return path.replace(/\.[^./]*$/, "") + suffix;
}
