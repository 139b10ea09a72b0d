"""Messages between the host and the guest's agent: a length, then a marshalled value."""

import marshal
import struct

LENGTH = struct.Struct("<I")


def send(stream, value):
    body = marshal.dumps(value, 4)
    unsent = memoryview(LENGTH.pack(len(body)) + body)
    while unsent:
        unsent = unsent[stream.write(unsent) :]


def receive(stream):
    (length,) = LENGTH.unpack(_read_exactly(stream, LENGTH.size))
    return marshal.loads(_read_exactly(stream, length))


def _read_exactly(stream, length):
    data = bytearray()
    while len(data) < length:
        part = stream.read(length - len(data))
        if not part:
            raise EOFError("the other end has gone")
        data += part
    return data
