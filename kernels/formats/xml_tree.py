"""XML with line numbers. Entities are refused, and nothing outside the file is opened."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from kernels.formats.errors import MAX_XML_ELEMENTS, FormatError, at, check_limit, quote


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    file: str
    line: int
    children: "list[Element]" = field(default_factory=list)
    texts: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.texts)

    def __getitem__(self, name: str) -> str:
        if name not in self.attributes:
            raise self.error(f"the element {quote(self.tag)} has no {name}")
        return self.attributes[name].strip()

    def get(self, name: str, default: str = "") -> str:
        return self.attributes.get(name, default)

    def all(self, tag: str) -> "list[Element]":
        return [child for child in self.children if child.tag == tag]

    def walk(self) -> "Iterator[Element]":
        waiting = [self]
        while waiting:
            yield (element := waiting.pop())
            waiting += reversed(element.children)

    def error(self, cause: str) -> FormatError:
        return FormatError(at(self.file, self.line), cause)


def parse_xml(file: str, data: bytes) -> Element:
    """Tags lose their namespace prefixes."""
    check_limit(file, data.count(b"<") - data.count(b"</"), MAX_XML_ELEMENTS, "elements")
    parser = expat.ParserCreate()
    path = [Element("", {}, file, 1)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag.rpartition(":")[2], attributes, file, parser.CurrentLineNumber)
        path[-1].children.append(element)
        path.append(element)
        check_limit(file, len(path), 100, "levels of nesting")

    def refuse(*_: object) -> None:
        raise FormatError(at(file, parser.CurrentLineNumber), "XML entities are not allowed")

    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: path.pop()
    parser.CharacterDataHandler = lambda text: path[-1].texts.append(text)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        parser.Parse(data, True)
    except FormatError:
        raise
    except expat.ExpatError as error:
        cause = f"the XML is cut off or damaged ({expat.ErrorString(error.code)})"
        raise FormatError(at(file, error.lineno), cause) from error
    except (LookupError, ValueError) as error:
        raise FormatError(at(file, 1), "the encoding is not supported; use UTF-8") from error
    return path[0].children[0]
