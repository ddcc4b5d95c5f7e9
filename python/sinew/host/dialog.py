"""A tool's form, and a window for text, in the Qt that both hosts carry."""

from __future__ import annotations

import html
import importlib
import sys
from typing import Any, Callable

from .._tools import Option
from .form import LIST_SEPARATOR, Form


def _qt(part: str) -> Any:
    """A second Qt beside the host's own would crash it."""
    names = sorted(("PySide6", "PySide2"), key=lambda name: name not in sys.modules)
    try:
        return importlib.import_module(f"{names[0]}.{part}")
    except ImportError:
        return importlib.import_module(f"{names[1]}.{part}")


Qt, QtGui, QtWidgets = _qt("QtCore").Qt, _qt("QtGui"), _qt("QtWidgets")
Buttons = QtWidgets.QDialogButtonBox


def _label(text: str) -> Any:
    label = QtWidgets.QLabel(text)
    label.setTextFormat(Qt.PlainText)
    label.setWordWrap(True)
    return label


def _tip(text: str) -> str:
    return "<p>" + html.escape(text).replace("\n", "<br>") + "</p>"


def _window(title: str) -> tuple[Any, Any]:
    parent = QtWidgets.QApplication.activeWindow()
    while isinstance(parent, QtWidgets.QDialog):  # it may be our last one, which is about to be deleted
        parent = parent.parentWidget()
    window = QtWidgets.QDialog(parent)
    window.setWindowTitle(title)
    return window, QtWidgets.QVBoxLayout(window)


def _run(window: Any) -> bool:
    is_accepted = bool((getattr(window, "exec", None) or window.exec_)())
    window.deleteLater()  # its fields can be read until control returns to the host's own loop
    return is_accepted


def choose_output(folder: str, pattern: str = "") -> str:
    return str(QtWidgets.QFileDialog.getSaveFileName(QtWidgets.QApplication.activeWindow(), "", folder, pattern)[0])


def _choose_inputs(folder: str, several: bool = False) -> str:
    parent, chooser = QtWidgets.QApplication.activeWindow(), QtWidgets.QFileDialog
    if several:
        return f"{LIST_SEPARATOR} ".join(chooser.getOpenFileNames(parent, "", folder)[0])
    return str(chooser.getOpenFileName(parent, "", folder)[0])


def _add_line(rows: Any, name: str, text: str, hint: str, browse: Callable[[], str] | None) -> Any:
    line = QtWidgets.QLineEdit(text)
    line.setObjectName(name.rstrip(" *"))
    line.setPlaceholderText(hint)
    row = QtWidgets.QHBoxLayout()
    row.addWidget(line)
    if browse:
        button = QtWidgets.QToolButton()
        button.setText("...")
        button.clicked.connect(lambda *_: line.setText(browse() or line.text()))
        row.addWidget(button)
    rows.addRow(_label(name), row)
    return line


def _add_option(rows: Any, option: Option, value: str | bool, folder: str) -> Callable[[], str | bool]:
    name = option.name + (" *" if option.required else "")
    hint = (option.unit or "").lower() if option.default is None else str(option.default)
    if option.required and option.type == "file":
        hint = "the selection, if Source is a file"
    if option.type == "flag":
        widget = QtWidgets.QCheckBox()
        widget.setChecked(value)
        read = widget.isChecked
    elif option.type == "choice":
        widget = QtWidgets.QComboBox()
        for choice in ("", *option.choices):
            widget.addItem(choice or ("" if option.default is None else f"({option.default})"), choice)
        widget.setCurrentIndex(widget.findData(value))
        read = widget.currentData
    else:
        is_list = option.type in ("texts", "files")
        browse = (lambda: _choose_inputs(folder, is_list)) if option.type in ("file", "files") else None
        widget = _add_line(rows, name, str(value), f"{hint or 'file'}{LIST_SEPARATOR} ..." if is_list else hint, browse)
        read = widget.text
    if option.type in ("flag", "choice"):
        widget.setObjectName(option.name)
        rows.addRow(_label(name), widget)
    widget.setToolTip(_tip(option.help))
    return lambda: bool(read()) if option.type == "flag" else str(read() or "")


def _add_page(tabs: Any, title: str) -> Any:
    page, area = QtWidgets.QWidget(), QtWidgets.QScrollArea()
    rows = QtWidgets.QFormLayout(page)
    area.setWidgetResizable(True)
    area.setWidget(page)
    tabs.addTab(area, title)
    return rows


def ask(form: Form, folder: str, fault: str) -> Form | None:
    """None if it is cancelled. Reset shows the form again, with its defaults."""
    tool = form.tool
    window, column = _window(f"sinew {tool.name}")
    column.addWidget(_label(tool.summary))
    tabs = QtWidgets.QTabWidget()
    column.addWidget(tabs, 1)
    own, common = _add_page(tabs, "Options"), _add_page(tabs, "Reading and saving")
    _add_page(tabs, "Help").addRow(_label(tool.help or tool.summary))

    selection = "the selection" if tool.takes_scene else ""
    source = _add_line(own, "Source", form.source, selection, lambda: _choose_inputs(folder))
    hint = "onto the selection" if Form(tool).comes_back else tool.product_suffix or ""
    output = _add_line(own, "Output", form.output, hint, lambda: choose_output(folder))
    output.setEnabled(tool.output != "none")
    readers = {o.name: _add_option(common if o.is_common else own, o, form.value(o), folder) for o in tool.options}

    if fault:
        message = _label(fault)
        message.setStyleSheet("color: #e5533d")
        column.addWidget(message)
    buttons, resets = Buttons(Buttons.Ok | Buttons.Cancel | Buttons.Reset), []
    buttons.button(Buttons.Ok).setText("Run")
    buttons.accepted.connect(window.accept)
    buttons.rejected.connect(window.reject)
    buttons.button(Buttons.Reset).clicked.connect(lambda *_: resets.append(True))
    buttons.button(Buttons.Reset).clicked.connect(window.reject)
    column.addWidget(buttons)
    line = window.fontMetrics().height()
    window.resize(34 * line, (14 + 2 * min(own.rowCount(), 14)) * line)
    if not _run(window):
        return ask(Form(tool), folder, "") if resets else None
    return Form(tool, source.text().strip(), output.text().strip(), {name: read() for name, read in readers.items()})


def show(text: str) -> None:
    window, column = _window("sinew")
    view = QtWidgets.QPlainTextEdit(text)
    view.setReadOnly(True)
    view.setFont(QtGui.QFontDatabase.systemFont(QtGui.QFontDatabase.FixedFont))
    buttons = Buttons(Buttons.Close)
    buttons.rejected.connect(window.reject)
    column.addWidget(view)
    column.addWidget(buttons)
    line = view.fontMetrics().height()
    window.resize(50 * line, min(text.count("\n") + 10, 40) * line)
    _run(window)
