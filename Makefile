VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
NAME = mazejudge-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)
STAGE = dist/$(NAME)

# On Linux the binary is static, so that it runs on any distribution.
STATIC = $(if $(filter linux,$(shell go env GOOS)),-linkmode external -extldflags -static)

.PHONY: release figures

# Builds dist/$(NAME).tar.gz.
release:
	rm -rf $(STAGE)
	mkdir -p $(STAGE)/completions
	CGO_ENABLED=1 go build -trimpath -tags netgo,osusergo,sqlite_omit_load_extension,urfave_cli_no_docs \
		-ldflags '-s -w -X main.release=$(VERSION) $(STATIC)' -o $(STAGE)/mazejudge ./cmd/mazejudge
	$(STAGE)/mazejudge man >$(STAGE)/mazejudge.1
	$(STAGE)/mazejudge completion bash >$(STAGE)/completions/mazejudge.bash
	$(STAGE)/mazejudge completion zsh >$(STAGE)/completions/_mazejudge
	$(STAGE)/mazejudge completion fish >$(STAGE)/completions/mazejudge.fish
	cp -R LICENSE README.md CHANGELOG.md docs $(STAGE)
	tar -C dist -czf $(STAGE).tar.gz $(NAME)
	rm -rf $(STAGE)

# Measures everything in docs/performance.md, one package at a time.
figures:
	go test -p 1 -timeout 2h -run '^$$' -bench . ./...
