apiVersion: v2
name: workmate
description: AI colleagues for a company's chat, run as one service for many companies
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.29.0-0'
