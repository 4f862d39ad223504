"""The language server, as a client that checks the protocol sees it."""

import pytest
import pytest_lsp
from lsprotocol import types

pytestmark = pytest.mark.asyncio

FILE = types.TextDocumentIdentifier("file:///cards.apl")

# A playing card takes two of UTF-16's units, so each column after one is one more.
TEXT = "twice←{\r\n⍝ Doubles.\r\n2×⍵}\r\n'🂡',twice(⍳3\r\n'🂡',`i"


@pytest_lsp.fixture(config=pytest_lsp.ClientServerConfig(["aplomb", "--lsp"]))
async def client(lsp_client: pytest_lsp.LanguageClient):
    abilities = pytest_lsp.client_capabilities("neovim")
    lsp_client.greeting = await lsp_client.initialize_session(
        types.InitializeParams(capabilities=abilities)
    )
    opened = types.TextDocumentItem(FILE.uri, "apl", 1, TEXT)
    lsp_client.text_document_did_open(types.DidOpenTextDocumentParams(opened))
    await lsp_client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    yield
    await lsp_client.shutdown_session()


def span(line, start, end):
    return types.Range(types.Position(line, start), types.Position(line, end))


async def change(client, *edits):
    changes = [types.TextDocumentContentChangePartial(*edit) for edit in edits]
    file = types.VersionedTextDocumentIdentifier(version=2, uri=FILE.uri)
    client.text_document_did_change(types.DidChangeTextDocumentParams(file, changes))
    await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)


async def formatting(client):
    options = types.FormattingOptions(4, True)
    params = types.DocumentFormattingParams(FILE, options)
    edits = await client.text_document_formatting_async(params)
    return [(edit.range, edit.new_text) for edit in edits]


async def test_problems_follow_the_text_and_formatting_waits_for_them(client):
    first = client.diagnostics[FILE.uri][0]
    assert (first.range, first.severity) == (span(3, 10, 11), 1)
    assert "Hint: This ( has no ) to close it." in first.message
    assert await formatting(client) == []
    await change(client, (span(3, 10, 11), ""), (span(4, 5, 99), "⍬"))
    assert not client.diagnostics[FILE.uri]
    assert await formatting(client) == [(span(line, 0, 0), "    ") for line in [1, 2]]
    options = types.FormattingOptions(4, True)
    params = types.DocumentRangeFormattingParams(FILE, span(2, 0, 1), options)
    (edit,) = await client.text_document_range_formatting_async(params)
    assert edit.range == span(2, 0, 0)


async def test_hover_explains_glyphs_and_functions(client):
    for column, words, marked in [(11, "Index generator", 12), (5, "Doubles.", 10)]:
        params = types.HoverParams(FILE, types.Position(3, column))
        hover = await client.text_document_hover_async(params)
        assert words in hover.contents.value
        assert hover.range == span(3, column, marked)


async def test_a_backtick_and_a_key_give_a_glyph(client):
    end = types.Position(4, 7)
    menu = await client.text_document_completion_async(
        types.CompletionParams(FILE, end)
    )
    assert menu.items[0].text_edit == types.TextEdit(span(4, 5, 7), "⍳")
    typed = types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, ",")
    params = types.CompletionParams(FILE, types.Position(4, 5), typed)
    assert not (await client.text_document_completion_async(params)).items


async def test_a_name_leads_to_its_definition_and_is_in_the_outline(client):
    params = types.DefinitionParams(FILE, types.Position(3, 6))
    assert (await client.text_document_definition_async(params)).range == span(0, 0, 5)
    (symbol,) = await client.text_document_document_symbol_async(
        types.DocumentSymbolParams(FILE)
    )
    assert (symbol.name, symbol.kind) == ("twice", types.SymbolKind.Function)
    assert symbol.range.end == types.Position(2, 4)


async def test_words_are_coloured(client):
    names = client.greeting.capabilities.semantic_tokens_provider.legend.token_types
    params = types.SemanticTokensParams(FILE)
    data = (await client.text_document_semantic_tokens_full_async(params)).data
    words = [(*data[i : i + 3], names[data[i + 3]]) for i in range(0, len(data), 5)]
    assert words[:2] == [(0, 0, 5, "function"), (1, 0, 10, "comment")]
    assert words[5:7] == [(1, 0, 4, "string"), (0, 4, 1, "function")]
