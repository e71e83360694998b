"""A guest who speaks Streamlit's own protocol, as a browser does, without the cost of drawing anything."""

import asyncio
import time

import aiohttp
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState


class Guest:
    def __init__(self, http: aiohttp.ClientSession) -> None:
        self.http = http
        self.page = self._page_hash = ""
        self.received = b""  # since the last action
        self.errors: list[str] = []
        self._widgets: dict[str, str] = {}  # ids by label
        self._polled: dict[str, float] = {}  # fragments that ask to be run again, and how often

    async def enter(self, url: str, password: str) -> None:
        async with self.http.post(url, data={"password": password}) as response:
            response.raise_for_status()
        self.socket = await self.http.ws_connect(f"{url}/_stcore/stream", protocols=["streamlit"], max_msg_size=0)

    async def open(self, page: str) -> None:
        self.page, self._page_hash, self.received = page, "", b""
        await self._run([])

    async def act(self, given: dict[str, str | bool]) -> float:
        """Type into the widgets with these labels and press those given True. Returns the seconds to the result."""
        began, self.received, states = time.perf_counter(), b"", []
        for label, value in given.items():
            states.append(state := WidgetState(id=self._widgets[label]))
            if value is True:
                state.trigger_value = True
            elif label == "chat":
                state.chat_input_value.data = value
            else:
                state.string_value = value
        await self._run(states)
        while self._polled:
            await asyncio.sleep(min(self._polled.values()))
            for fragment in list(self._polled):
                if fragment in self._polled:
                    await self._run([], fragment)
        return time.perf_counter() - began

    async def _run(self, states: list[WidgetState], fragment: str = "") -> None:
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.page_script_hash = self.page, self._page_hash
        request.rerun_script.fragment_id, request.rerun_script.is_auto_rerun = fragment, bool(fragment)
        request.rerun_script.widget_states.widgets.extend(states)
        await self.socket.send_bytes(request.SerializeToString())
        while True:
            self.received += (data := await self.socket.receive_bytes(timeout=120))
            message = ForwardMsg.FromString(data)
            match message.WhichOneof("type"):
                case "navigation":  # the whole page is being drawn again
                    self._page_hash = message.navigation.page_script_hash
                    self._polled.clear()
                case "auto_rerun":
                    self._polled[message.auto_rerun.fragment_id] = message.auto_rerun.interval
                case "delta" if kind := message.delta.new_element.WhichOneof("type"):
                    element = getattr(message.delta.new_element, kind)
                    if kind == "exception" or (kind == "alert" and element.format == Alert.ERROR):
                        self.errors.append(str(element))
                    elif getattr(element, "id", ""):
                        self._widgets["chat" if kind == "chat_input" else getattr(element, "label", "")] = element.id
                case "script_finished" if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    return
