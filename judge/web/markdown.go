package web

import (
	"html/template"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/mazejudge/mazejudge/validator/lazy"
)

// markdown renders what staff wrote. What entrants write is only ever shown as plain text.
func markdown(source string) (template.HTML, error) {
	var page strings.Builder
	err := markdownRenderer().Render(&page, []byte(source), markdownParser().Parse([]byte(source)))
	return template.HTML(page.String()), err
}

// markdownParser has CommonMark's parsers, at their usual priorities, except those of HTML, so that vector<int> is text.
var markdownParser = sync.OnceValue(func() parser.Parser {
	block, inline := util.Prioritized[parser.BlockParser], util.Prioritized[parser.InlineParser]
	// A bare address ends before a dash or a full stop that is not ASCII.
	links := extension.NewLinkifyParser(extension.WithURLRegexp(regexp.MustCompile(`^(?:https?|ftp)://\w[!#-;=?-~]*`)),
		extension.WithWWWRegexp(regexp.MustCompile(`^www\.[\w-]+\.[!#-;=?-~]+`)))
	return parser.New(parser.WithDefaultParsers(false),
		parser.WithBlockParsers(block(parser.NewSetextHeadingParser(), 100), block(parser.NewThematicBreakParser(), 200),
			block(parser.NewListParser(), 300), block(parser.NewListItemParser(), 400), block(parser.NewCodeBlockParser(), 500),
			block(parser.NewATXHeadingParser(), 600), block(parser.NewFencedCodeBlockParser(), 700),
			block(parser.NewBlockquoteParser(), 800), block(parser.NewParagraphParser(), 1000)),
		parser.WithInlineParsers(inline(parser.NewCodeSpanParser(), 100), inline(parser.NewLinkParser(), 200),
			inline(webLinkParser{parser.NewAutoLinkParser()}, 300), inline(parser.NewEmphasisParser(), 500)),
		parser.WithParagraphTransformers(util.Prioritized(parser.LinkReferenceParagraphTransformer, 100)),
		parser.WithExtensions(links, extension.NewTableParser()))
})

// markdownRenderer leaves out javascript: links. It aligns cells by attribute, since the site's policy forbids inline styles.
var markdownRenderer = sync.OnceValue(func() html.Renderer {
	return html.New(html.WithExtensions(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))))
})

// A webLinkParser takes <https://example.org> and <staff@example.org> for links, but not <std::string>, as Markdown would.
type webLinkParser struct{ parser.InlineParser }

var webLink = lazy.Regexp(`^<(https?://|[^>\s]*@)`)

func (p webLinkParser) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	if line, _ := block.PeekLine(); !webLink().Match(line) {
		return nil
	}
	return p.InlineParser.Parse(parent, block, context)
}
