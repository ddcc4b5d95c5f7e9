/** Every note, warning and error so far. */
import { emptyState, fill, h } from "../dom";
import { addPanel } from "../shell/dock";
import { follow } from "../signal";
import { messages } from "../studio";

function createLog(): HTMLElement {
    const element = h("div", "outcome scroll");
    follow([messages], () => {
        fill(
            element,
            !messages.value.length && emptyState("No messages yet."),
            ...messages.value.map((message) => h("p", `note ${message.kind}`, message.text)),
        );
        element.scrollTop = element.scrollHeight;
    });
    return element;
}

addPanel({
    id: "log",
    title: "Messages",
    detail: "Notes, warnings and errors",
    side: "bottom",
    group: "Window",
    create: createLog,
});
