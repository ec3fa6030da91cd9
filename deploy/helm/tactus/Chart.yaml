apiVersion: v2
name: tactus
description: A fleet of Tactus servers under Agones 1.59 or later
version: 0.1.0
appVersion: 0.1.0
