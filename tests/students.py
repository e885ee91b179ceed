"""A seeded student, who works through a lesson untidily in a real kernel."""

import copy
import random
import re
from dataclasses import dataclass

import nbformat
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

import preloaded
from benchmarks.classes import answered, with_a_slip, worked_answers
from regression_lab.build.execution import verdicts
from regression_lab.grading.pruning import prune
from regression_lab.grading.reconcile import reconcile
from regression_lab.notebook import markers
from regression_lab.notebook.document import notebook_text
from regression_lab.notebook.handed import parse
from regression_lab.notebook.names import names_in

RESTART = "%reset -f\nimport matplotlib.pyplot as _plt; _plt.close('all'); del _plt"
OUTPUTS = ("stream", "display_data", "execute_result", "error")
REBINDINGS = [
    "{0} = None",
    "del {0}",
    "{0} = {0}[::-1]",
    "{0} = {0}.sample(frac=0.5, random_state=1)",
]
IN_PLACE = [
    "{0} *= 2",
    "{0}.drop({0}.index[:3], inplace=True)",
    "{0}[:1] = {0}[-1:]",
    "same = {0}\nsame[same.columns[-1]] = 1",
    "{0}.pop()",
]


class Kernel:
    def __init__(self, folder):
        self._manager = KernelManager()
        launch = [*preloaded.command(preloaded.KERNEL), "-f", "{connection_file}"]
        self._manager._kernel_spec = KernelSpec(argv=[*launch, "--InteractiveShell.xmode=Minimal"])
        self._manager.start_kernel(cwd=str(folder))
        self._client = self._manager.blocking_client()
        self._client.start_channels()
        self._client.wait_for_ready(60)

    def run(self, cell):
        messages = []
        reply = self._client.execute_interactive(
            cell["source"], output_hook=messages.append, stop_on_error=False, timeout=120
        )
        cell["execution_count"] = reply["content"]["execution_count"]
        cell["outputs"] = [
            nbformat.v4.output_from_msg(each) for each in messages if each["msg_type"] in OUTPUTS
        ]

    def close(self):
        self._client.stop_channels()
        self._manager.shutdown_kernel(now=True)


def code_cell(source):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": []}


class Material:
    """A lesson's right answers, and for most a slip that its check in a kernel refuses."""

    def __init__(self, lesson, kernel):
        self.lesson, self.kernel, self.right = lesson, kernel, worked_answers(lesson)
        solved = notebook_text(answered(lesson, self.right)).encode()
        slots = reconcile(parse(solved), lesson).slots
        prune(slots)
        # Charts and sliders take most of a lesson's time, so these students scroll past them.
        self.unrun = {slot.source for slot in slots if slot.skipped}
        self.used = set().union(*(s.names.reads for s in slots if not s.skipped))
        assert set(self._verdicts(self.right).values()) == {"right"}
        chance = random.Random(0)
        slips = {name: with_a_slip(code, chance) for name, code in self.right.items()}
        seen = self._verdicts(slips)
        self.wrong = {
            name: slip if seen.get(name) != "right" else f"{name} = -12345"
            for name, slip in slips.items()
        }

    def _verdicts(self, answers):
        cells = answered(self.lesson, answers)["cells"]
        self.kernel.run(code_cell(RESTART))
        for cell in cells:
            if cell["cell_type"] == "code" and cell["source"] not in self.unrun:
                self.kernel.run(cell)
        return verdicts(cells)


@dataclass
class Work:
    """What a student did on one exercise, and so what it is worth."""

    habit: str
    # "marks", "nothing", or "a look": its own cells are out of order or gone.
    deserves: str
    needs_outputs: bool = False  # Nothing else in the notebook tells that it once passed.
    saw_pass: bool = False


class Student:
    def __init__(self, material, seed):
        self._material, self._chance = material, random.Random(seed)
        self._variables, self._saw, self.cells, self.work = set(), {}, [], {}
        self.notebook = answered(material.lesson, {})
        material.kernel.run(code_cell(RESTART))
        cells = iter(self.notebook["cells"])
        for cell in cells:
            if cell["cell_type"] != "code" or cell["source"] in material.unrun:
                self.cells.append(cell)
            elif marked := markers.ANSWER.match(cell["source"]):
                self._exercise(marked[1], cell, next(cells))
            elif markers.is_setup(cell["source"]):
                self._add(cell)
            else:
                self._given(cell)
        self.notebook["cells"] = self.cells
        if self._chance.random() < 0.3:
            for cell in self.cells:
                cell["metadata"] = {}

    @property
    def cleared(self):
        notebook = copy.deepcopy(self.notebook)
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                cell.update(outputs=[], execution_count=None)
        return notebook

    def _run(self, *cells):
        for cell in cells:
            self._material.kernel.run(cell)
            for name, state in verdicts([cell]).items():
                self._saw[name] = state

    def _add(self, *cells):
        self.cells += cells
        self._run(*cells)

    def _remove(self, cell):
        self.cells[:] = [each for each in self.cells if each is not cell]

    def _given(self, cell):
        names = names_in(cell["source"])
        self._variables |= names.binds & self._material.used
        luck = self._chance.random()
        if luck < 0.08:
            cell["source"] += "\nprint('so far so good')"
        self._add(cell)
        if 0.08 < luck < 0.14:
            self._run(cell)
        elif 0.14 < luck < 0.18:
            self._add(code_cell(cell["source"]))
        elif 0.18 < luck < 0.22:
            self._remove(cell)

    def _harm(self, ways):
        variable = self._chance.choice(sorted(self._variables) or ["nothing"])
        return self._chance.choice(ways).format(variable)

    def _exercise(self, name, answer, check):
        self._variables.discard(name)
        self._saw = {}
        habit = self._chance.choice(HABITS)
        right, wrong = self._material.right[name], self._material.wrong[name]

        def typed(code):
            answer["source"] = f"{markers.answer_heading(name)}\n{code}"
            return answer

        work = Work(habit.__name__, *habit(self, name, typed, check, right, wrong))
        work.saw_pass = self._saw.get(name) == "right"
        self.work[name] = work
        if self._chance.random() < 0.12:
            self._add(code_cell(self._harm(REBINDINGS + IN_PLACE)))

    def right_at_once(self, name, typed, check, right, wrong):
        self._add(typed(right), check)
        return ("marks",)

    def wrong_for_good(self, name, typed, check, right, wrong):
        self._add(typed(wrong), check)
        return ("nothing",)

    def wrong_twice(self, name, typed, check, right, wrong):
        self._add(typed(wrong), check, code_cell(wrong), code_cell(check["source"]))
        return ("nothing",)

    def left_blank(self, name, typed, check, right, wrong):
        self._add(typed(f"{name} = ..."), check)
        return ("nothing",)

    def corrected_in_its_cell(self, name, typed, check, right, wrong):
        self._add(typed(wrong), check)
        self._run(typed(right), check, typed(right), check)
        return ("marks",)

    def mended_and_checked_again(self, name, typed, check, right, wrong):
        self._add(typed(wrong), check, code_cell(f'{right}\ncheck("{name}", {name})'))
        return ("marks",)

    def mended_and_went_back_up(self, name, typed, check, right, wrong):
        self._add(typed(wrong), check, code_cell(right))
        self._run(check)
        return ("a look",)

    def merged_with_its_check(self, name, typed, check, right, wrong):
        self._add(typed(f"{right}\n{check['source']}"))
        return ("marks",)

    def deleted_its_check(self, name, typed, check, right, wrong):
        self._add(typed(right), check)
        self._remove(check)
        return ("marks",)

    def overwrote_it_afterwards(self, name, typed, check, right, wrong):
        self._add(typed(right), check, code_cell(f"{name} = 0"))
        return ("marks",)

    def overwrote_it_above_its_check(self, name, typed, check, right, wrong):
        self._add(typed(right), check)
        self.cells.insert(-1, code_cell(wrong))
        self._run(self.cells[-2])
        return ("a look",)

    def spoilt_it_without_running(self, name, typed, check, right, wrong):
        self._add(typed(right), check)
        typed(wrong)
        return "nothing", True

    def harmed_a_variable_on_the_way(self, name, typed, check, right, wrong):
        harm = "" if "def " in right else self._harm(REBINDINGS)
        self._add(typed(f"{right}\n{harm}"), check)
        return ("marks",)

    def worked_in_a_cell_above(self, name, typed, check, right, wrong):
        draft = re.sub(rf"(?<![\"'.])\b{name}\b(?![\"'=])", f"my_{name}", right)
        self._add(code_cell(draft), typed(f"{name} = my_{name}"), check)
        return ("marks",)

    def moved_that_cell_below(self, *exercise):
        self.worked_in_a_cell_above(*exercise)
        self.cells.append(self.cells.pop(-3))
        return ("a look",)

    def deleted_that_cell(self, *exercise):
        self.worked_in_a_cell_above(*exercise)
        del self.cells[-3]
        return "a look", True


HABITS = [
    *[Student.right_at_once] * 4,
    *[Student.wrong_for_good] * 2,
    Student.wrong_twice,
    Student.left_blank,
    Student.corrected_in_its_cell,
    Student.mended_and_checked_again,
    Student.mended_and_went_back_up,
    Student.merged_with_its_check,
    Student.deleted_its_check,
    Student.overwrote_it_afterwards,
    Student.overwrote_it_above_its_check,
    Student.spoilt_it_without_running,
    Student.harmed_a_variable_on_the_way,
    Student.worked_in_a_cell_above,
    Student.moved_that_cell_below,
    Student.deleted_that_cell,
]
