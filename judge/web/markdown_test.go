package web

import (
	"strings"
	"testing"
)

func TestAngleBracketsInMarkdownAreText(t *testing.T) {
	for typed, want := range map[string]string{
		"Use vector<int>.":                 "Use vector&lt;int&gt;.",
		"map<std::string, vector<std::x>>": "map&lt;std::string, vector&lt;std::x&gt;&gt;",
		"#include <stdio.h>":               "#include &lt;stdio.h&gt;",
		"<div>\n**hidden**":                "&lt;div&gt;\n<strong>hidden</strong>",
		"<!-- a --> <?b?>":                 "&lt;!-- a --&gt; &lt;?b?&gt;",
		"`a<b>`":                           "<code>a&lt;b&gt;</code>",
		"<https://example.org>":            `<a href="https://example.org">https://example.org</a>`,
		"<staff@example.org>":              `<a href="mailto:staff@example.org">staff@example.org</a>`,
	} {
		if got := strings.TrimSpace(string(must(markdown(typed)))); got != "<p>"+want+"</p>" {
			t.Errorf("%q is shown as %s", typed, got)
		}
	}
}

func TestMarkdownHasTablesAndOnlySafeLinks(t *testing.T) {
	for typed, want := range map[string]string{
		"| a |\n|--:|\n| 1 |":           `<td align="right">1</td>`,
		"See https://example.org/a.":    `<a href="https://example.org/a">https://example.org/a</a>.`,
		"(www.example.org/a_b)。":        `(<a href="http://www.example.org/a_b">www.example.org/a_b</a>)。`,
		"http://example.org/a—or":       `<a href="http://example.org/a">http://example.org/a</a>—or`,
		"[rules][r]\n\n[r]: /rules":     `<a href="/rules">rules</a>`,
		"Title\n=====\n\n1. *one*":      "<h1>Title</h1>\n<ol>\n<li><em>one</em></li>",
		"> a\n\n---\n```\n<b>\n```":     "</blockquote>\n<hr>\n<pre><code>&lt;b&gt;\n</code></pre>",
		"[a](javascript:alert(1))":      `<a href="">a</a>`,
		"[a](JaVa&#115;cript:alert(1))": `<a href="">a</a>`,
		"![a](data:text/html,x)":        `<img src="" alt="a">`,
		`[a](/x "\" onclick=\"")`:       `title="&quot; onclick=&quot;"`,
	} {
		if got := string(must(markdown(typed))); !strings.Contains(got, want) {
			t.Errorf("%q is shown as %s", typed, got)
		}
	}
}
