from nameclf.errors import NameclfError
from nameclf.ui import session as sessions
from nameclf.ui.components.actions import action
from nameclf.ui.components.markup import md
from nameclf.ui.components.notices import problems
from nameclf.ui.components.training import start
from nameclf.ui.components.widgets import heading
from nameclf.ui.train import monitor
from nameclf.ui.train.settings_form import SettingsForm
from nameclf.wording import counted
from nameclf.workspace.jobs import QUEUE

session = sessions.current()
data = session.data
QUEUE.warm()


def train() -> None:
    try:
        form.plans()
    except NameclfError:  # the page says what is wrong
        return
    monitor.wait_a_moment(start(session, data, form.model, form.seed, form.changes))


with problems():
    size = f"{counted(data.shape.rows, 'training row')} in {counted(data.shape.classes, 'class')}"
    heading("Is it learning?", md(t"Train on {data.title}: {size}."))
    form = SettingsForm(session)
    with form.row:
        action("Train", f"train-{data.id}", train, type="primary", icon=":material/play_arrow:")
    form.plans(offer_download=True)  # says at once what is wrong with the settings

monitor.watch(session)
