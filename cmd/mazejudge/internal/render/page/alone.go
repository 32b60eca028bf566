package page

import (
	"fmt"
	"html/template"
	"strings"
)

// ViewerAssets returns the style sheet and the module that a page with a Viewer must load.
func ViewerAssets() (css, script string) {
	return joinAssets("assets/*.css"), joinAssets("assets/*.js") + "showAlone();\n"
}

// Viewer returns the report's viewer with the runs of the board's one entry, as markup for another page.
func Viewer(r Report) (template.HTML, error) {
	style, err := styles.Of(r.Board.Kind)
	if err != nil {
		return "", err
	}
	c := newContent(r, style)
	if err := c.attach(maxBytes); err != nil {
		return "", err
	}
	data, err := c.json()
	if err != nil {
		return "", err
	}
	var markup strings.Builder
	err = templates().ExecuteTemplate(&markup, "viewer.html", view{Report: r, style: style})
	fmt.Fprintf(&markup, `<script id="data" type="application/json">%s</script>`, data)
	return template.HTML(markup.String()), err
}
