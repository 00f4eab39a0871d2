from nameclf.errors import NameclfError
from nameclf.ui import session as sessions
from nameclf.ui.components.actions import action
from nameclf.ui.components.markup import md
from nameclf.ui.components.notices import problems
from nameclf.ui.components.training import start
from nameclf.ui.components.widgets import heading
from nameclf.ui.train import following, monitor
from nameclf.ui.train.settings_form import SettingsForm
from nameclf.ui.train.the_room import the_room
from nameclf.wording import counted
from nameclf.workspace.jobs import QUEUE

session = sessions.current()
data = session.data


def train() -> None:
    try:
        form.plans()
    except NameclfError:  # the page says what is wrong
        return
    start(session, data, form.model, form.seed, form.changes, pace=form.pace)


with (top := heading("Is it learning?")):
    following.choose_view(session)

if following.is_following(session):
    following.follow(session)
else:
    QUEUE.warm()
    with problems():
        size = (
            f"{counted(data.shape.rows, 'training row')} in {counted(data.shape.classes, 'class')}"
        )
        top.caption(md(t"Train on {data.title:60}: {size}."), width="content")
        form = SettingsForm(session)
        with form.button:
            action("Train", f"train-{data.id}", train, type="primary", icon=":material/play_arrow:")
        with top:
            form.say_what_changed()
        form.plans(offer_download=True)  # says at once what is wrong with the settings
    monitor.watch(session)
    the_room(session)
following.own_offer(session)
