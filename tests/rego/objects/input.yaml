team: {log: {level: debug}, colour: red}
service: {port: 8080}
