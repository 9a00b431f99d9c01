package contextpack

import (
	"path"
	"strings"

	"github.com/tracelet/tracelet/core/internal/lang"
)

// among reports whether a word is in a list that spaces separate.
func among(word, list string) bool {
	for member := range strings.SplitSeq(list, " ") {
		if member == word {
			return true
		}
	}
	return false
}

// holdsKeys tells from its path that a file exists to hold keys or credentials.
// Code about them, such as credentials.py, and samples, such as .env.example, do not.
func holdsKeys(file string) bool {
	file = "/" + strings.ToLower(file)
	name := strings.TrimSuffix(path.Base(file), "~")
	for among(path.Ext(name), ".bak .backup .old .orig") {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	extension := path.Ext(name)
	stem, _, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
	words := "-" + strings.ReplaceAll(stem, "_", "-") + "-"
	has := func(word string) bool { return strings.Contains(words, "-"+word+"-") }
	switch {
	case among(extension, ".example .sample .template .dist .pub"):
		return false
	case among(extension, ".env .pem .key .p8 .p12 .pfx .ppk .jks .keystore .kdbx .keytab .ovpn .tfstate .tfvars .secret .secrets"),
		strings.HasPrefix(name, ".") && (strings.HasPrefix(words, "-env-") || stem == "envrc"),
		among(name, ".npmrc .pypirc .netrc _netrc .pgpass .my.cnf .htpasswd .dockercfg .s3cfg .boto .vault-token .dev.vars kubeconfig"):
		return true
	case among(extension, " .json .yaml .yml .toml .ini .xml .properties .txt .csv .cfg .conf") || name == "."+stem:
		if strings.HasPrefix(words, "-id-") && (has("rsa") || has("dsa") || has("ecdsa") || has("ed25519")) ||
			has("credentials") || has("secrets") || has("client-secret") || stem == "secret" ||
			extension == ".json" && (has("service-account") || strings.HasPrefix(stem, "serviceaccount")) {
			return true
		}
	}
	return strings.Contains(file, "/.ssh/") || strings.Contains(file, "/.gnupg/") || strings.Contains(file, "/.aws/") ||
		strings.HasSuffix(file, "/.kube/config") || strings.HasSuffix(file, "/.docker/config.json")
}

func isManifest(name string) bool {
	return lang.IsLock(name) || among(path.Ext(name), ".csproj .fsproj .gemspec .cabal") ||
		strings.HasPrefix(name, "requirements") && strings.HasSuffix(name, ".txt") ||
		among(name, "package.json deno.json pyproject.toml setup.py setup.cfg Pipfile go.mod go.work Cargo.toml composer.json Gemfile "+
			"pom.xml build.gradle build.gradle.kts build.sbt pubspec.yaml mix.exs Package.swift CMakeLists.txt "+
			"Dockerfile docker-compose.yml docker-compose.yaml compose.yml compose.yaml")
}
