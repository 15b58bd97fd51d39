"""The server's link from a kernel to the browser, made quick enough for 60 frames a second."""

import asyncio
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

_BUSY_DELAY = 0.25  # s that a widget may work before the page shows the kernel as busy


class PromptConnection(ZMQChannelsWebsocketConnection):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._delayed: dict[str, asyncio.TimerHandle] = {}  # by the id of the widget's message

    def connect(self) -> Any:
        # By default TCP holds a small message until the one before is acknowledged (Nagle's
        # algorithm). That adds 40 ms to each reply.
        self.websocket_handler.set_nodelay(True)
        return super().connect()

    def handle_outgoing_message(self, stream: str, outgoing_msg: list[Any]) -> None:
        """Leave out "busy" for a widget's message that is answered quickly.

        JupyterLab redraws its toolbar and loads another icon whenever the status changes. In a live
        view that flickers, and takes longer than the frame itself.
        """
        send = super().handle_outgoing_message
        _, (_, header, parent, _, content, *_) = self.session.feed_identities(outgoing_msg)
        unpack = self.session.unpack
        if unpack(header)["msg_type"] == "status" and unpack(parent).get("msg_type") == "comm_msg":
            request = unpack(parent)["msg_id"]
            if unpack(content)["execution_state"] == "busy":
                loop = asyncio.get_running_loop()
                self._delayed[request] = loop.call_later(_BUSY_DELAY, send, stream, outgoing_msg)
                return
            if timer := self._delayed.pop(request, None):
                timer.cancel()
        send(stream, outgoing_msg)

    def disconnect(self) -> Any:
        for timer in self._delayed.values():
            timer.cancel()
        return super().disconnect()  # type: ignore[no-untyped-call]
