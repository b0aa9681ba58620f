"""The records of an XML file, one at a time. Entities and deep nesting are refused."""

from collections.abc import Collection, Iterator
from io import StringIO
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, iterparse

from shortlist import limits
from shortlist.importers.record import Refused


class _InLargePieces(StringIO):
    def read(self, size: int | None = -1) -> str:
        return super().read(limits.MB)  # in small pieces, one long token is scanned again for each


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def elements(text: str, names: Collection[str]) -> Iterator[Element]:
    """Each element that has one of `names`, in any namespace. It is emptied when the next is asked for."""
    depth = 0
    try:
        for event, element in iterparse(_InLargePieces(text.lstrip()), events=("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > limits.NESTING:
                raise Refused(f"it is nested more than {limits.NESTING} deep. Download it again.")
            if event == "end" and local_name(element) in names:
                yield element
                element.clear()
    except DefusedXmlException as error:
        raise Refused("it declares XML entities, which no list of papers needs. Download it again.") from error
    except ParseError as error:
        raise Refused(f"its XML is damaged or cut short ({error}). Download it again.") from error
