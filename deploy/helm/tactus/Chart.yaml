apiVersion: v2
name: tactus
description: A fleet of Tactus servers under Agones 1.59 or later
version: 0.2.0
appVersion: 0.2.0
