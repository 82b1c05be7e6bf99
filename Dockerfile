FROM python:3.13-slim

RUN useradd --create-home --uid 10001 kbli
WORKDIR /app

COPY pyproject.toml constraints.txt README.md ./
COPY bot bot
COPY tools tools
COPY db db
RUN pip install --no-cache-dir --constraint constraints.txt .

USER kbli
WORKDIR /home/kbli
ENV PORT=3000
EXPOSE 3000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import os, urllib.request as r; r.urlopen('http://127.0.0.1:' + os.environ['PORT'] + '/healthz')"]
CMD ["kbli-bot", "serve"]
