package main

import (
	"go/ast"
	"go/token"
)

// declared calls add with the name of each top-level definition and member, and its qualified form.
func declared(file *ast.File, add func(name *ast.Ident, qualified string)) {
	list := func(owner string, names ...*ast.Ident) {
		for _, name := range names {
			// The blank identifier declares nothing.
			if name != nil && name.Name != "_" {
				add(name, owner+name.Name)
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.File:
			return true
		case *ast.GenDecl:
			return node.Tok != token.IMPORT
		case *ast.ValueSpec:
			list("", node.Names...)
		case *ast.FuncDecl:
			if node.Recv == nil {
				list("", node.Name)
			} else {
				list(typeName(node.Recv.List[0].Type).Name+".", node.Name)
			}
		case *ast.TypeSpec:
			list("", node.Name)
			list(node.Name.Name+".", members(node.Type)...)
		}
		return false
	})
}

// members includes a struct's embedded fields. What an interface embeds declares no name.
func members(definition ast.Expr) (names []*ast.Ident) {
	switch definition := definition.(type) {
	case *ast.StructType:
		for _, field := range definition.Fields.List {
			names = append(names, field.Names...)
			if field.Names == nil {
				names = append(names, typeName(field.Type))
			}
		}
	case *ast.InterfaceType:
		for _, method := range definition.Methods.List {
			names = append(names, method.Names...)
		}
	}
	return names
}

// typeName finds List in *pkg.List[T].
func typeName(expr ast.Expr) (name *ast.Ident) {
	ast.Inspect(expr, func(node ast.Node) bool {
		if name != nil {
			return false
		}
		switch node := node.(type) {
		case *ast.SelectorExpr:
			name = node.Sel
		case *ast.Ident:
			name = node
		}
		return true
	})
	return name
}
