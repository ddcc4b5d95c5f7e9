"""The forms of Maya and MotionBuilder, in real Qt without a screen. $SINEW_SCREENSHOTS is a folder for pictures."""

import importlib.util
import os
import sys
import unittest

from host_scenes import HostTest, sinew
from sinew.host.form import Form


def setUpModule():
    if not importlib.util.find_spec("PySide2"):
        print("The form test is skipped: it needs python3-pyside2.qtwidgets", file=sys.stderr)
        raise unittest.SkipTest("no Qt")


class DialogTest(HostTest):
    def setUp(self):
        super().setUp()
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        self.dialog = importlib.import_module("sinew.host.dialog")
        self.widgets = self.dialog.QtWidgets
        self.application = self.widgets.QApplication.instance() or self.widgets.QApplication([])
        self.tools = {tool.name: tool for tool in sinew.tools(self.folder)}

    def use(self, call, *actions):
        """Each action is given a window that the call opens, and returns the name of the button to press."""
        from PySide2.QtCore import QTimer

        waiting, faults = list(actions), []

        def act():
            window = self.application.activeModalWidget()
            try:
                button = waiting.pop(0)(window)
                if waiting:
                    QTimer.singleShot(20, act)
                window.findChild(self.dialog.Buttons).button(getattr(self.dialog.Buttons, button)).click()
            except Exception as fault:
                faults.append(fault)
                window.reject()

        QTimer.singleShot(0, act)
        answer = call()
        self.assertEqual((faults, waiting), ([], []))
        return answer

    def test_every_tools_untouched_form_gives_no_options(self):
        for name, tool in self.tools.items():
            self.assertEqual(self.use(lambda: self.dialog.ask(Form(tool), ".", ""), lambda _: "Ok").given(), {}, name)

    def test_values_go_in_and_come_out(self):
        def fill(window):
            window.findChild(self.widgets.QLineEdit, "Source").setText(" mocap/run.bvh ")
            window.findChild(self.widgets.QCheckBox, "skeleton-only").click()
            window.findChild(self.widgets.QComboBox, "up").setCurrentText("z")
            self.assertIn("<b>no", [label.text() for label in window.findChildren(self.widgets.QLabel)])
            if os.environ.get("SINEW_SCREENSHOTS"):
                window.grab().save(os.environ["SINEW_SCREENSHOTS"] + "/host-form.png")
            return "Ok"

        last = Form(self.tools["retarget"], values={"to": "hero.fbx", "for": "unity", "to-up": "gone", "old": "1"})
        form = self.use(lambda: self.dialog.ask(last, ".", "<b>no"), fill)
        self.assertEqual(form.source, "mocap/run.bvh")
        self.assertEqual(form.given(), {"to": "hero.fbx", "for": "unity", "skeleton-only": True, "up": "z"})
        self.assertIsNone(self.use(lambda: self.dialog.ask(last, ".", ""), lambda _: "Cancel"))
        reset = self.use(lambda: self.dialog.ask(last, ".", ""), lambda _: "Reset", lambda _: "Ok")
        self.assertEqual(reset.given(), {})

    def test_a_report_stays_text(self):
        def read(window):
            self.assertEqual(window.findChild(self.widgets.QPlainTextEdit).toPlainText(), "<i>a</i>\n  b")
            return "Close"

        self.use(lambda: self.dialog.show("<i>a</i>\n  b"), read)
